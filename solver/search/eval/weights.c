#include "search/eval/weights.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "base/alloc.h"

enum { VERSION = 2, FORMAT_1_ROWS = 28672, FORMAT_1_OUTPUTS = HEAD_WIN_COST };

static const char MAGIC[] = "sprouts weights";

/* After the header, format 1 has the one net of normal play, without the heads for costs. */
typedef struct {
    uint8_t rows_and_owners[FORMAT_1_ROWS * (NET_WIDTH + sizeof(uint16_t))];
    int16_t hidden[NET_WIDTH * NET_FIRST + NET_FIRST * NET_SECOND];
    int16_t last[NET_SECOND / 2][2 * FORMAT_1_OUTPUTS];
    int32_t biases[NET_FIRST + NET_SECOND + FORMAT_1_OUTPUTS];
} Format1;

static const Net *next_net(const Net *net) {
    return (const Net *)((const uint8_t *)net + net_size(net->row_count));
}

const Net *weights_net(const Weights *weights, Rules rules) {
    const Net *net = weights ? (const Net *)(weights + 1) : NULL;
    for (uint32_t i = 0; weights && i < weights->net_count; i++, net = next_net(net)) {
        if (net->rules == rules)
            return net;
    }
    return NULL;
}

const Net *weights_net_or_builtin(const Weights *weights, Rules rules) {
    const Net *net = weights_net(weights, rules);
    return net ? net : weights_net(weights_builtin(), rules);
}

Weights *weights_with_net(const Weights *others, const Net *net) {
    Weights *weights =
        alloc_zeroed(1, sizeof *weights + (others ? others->size : 0) + net_size(net->row_count));
    *weights = (Weights){.version = VERSION, .size = sizeof *weights};
    memcpy(weights->magic, MAGIC, sizeof weights->magic);
    for (Rules rules = 0; rules < RULES_COUNT; rules++) {
        const Net *added = rules == net->rules ? net : weights_net(others, rules);
        if (!added)
            continue;
        memcpy((uint8_t *)weights + weights->size, added, net_size(added->row_count));
        weights->size += net_size(added->row_count);
        weights->net_count++;
    }
    weights->checksum = XXH3_64bits(weights + 1, weights->size - sizeof *weights);
    return weights;
}

static Weights *from_format_1(const uint8_t *bytes) {
    Net *net = net_create(RULES_NORMAL, FORMAT_1_ROWS);
    Format1 *old = memcpy(alloc_resize(NULL, 1, sizeof *old), bytes, sizeof *old);
    memcpy(net->rows, old->rows_and_owners, sizeof old->rows_and_owners);
    memcpy(&net->layers, old->hidden, sizeof old->hidden);
    for (size_t pair = 0; pair < NET_SECOND / 2; pair++)
        memcpy(net->layers.last + pair * 2 * NET_OUTPUTS, old->last[pair], sizeof *old->last);
    memcpy((uint8_t *)&net->layers + offsetof(NetLayers, first_bias), old->biases,
           sizeof old->biases);
    free(old);
    Weights *weights = weights_with_net(NULL, net);
    free(net);
    return weights;
}

static bool check_nets(const Weights *weights, Error *error) {
    const Net *net = (const Net *)(weights + 1);
    size_t left = weights->size - sizeof *weights;
    for (uint32_t i = 0; i < weights->net_count; i++, net = next_net(net)) {
        if (left < sizeof *net || !net->row_count || net->row_count > NET_ROWS_MAX ||
            net->row_count % NET_ROWS_UNIT || left < net_size(net->row_count))
            return error_set(error, STATUS_USAGE, "the weights are damaged: a net does not fit");
        const uint32_t *widths = net->widths;
        if (widths[0] != NET_WIDTH || widths[1] != NET_FIRST || widths[2] != NET_SECOND ||
            widths[3] != NET_OUTPUTS)
            return error_set(error, STATUS_USAGE,
                             "a net has layers of %u, %u, %u and %u units, and this program runs "
                             "%d, %d, %d and %d",
                             widths[0], widths[1], widths[2], widths[3], NET_WIDTH, NET_FIRST,
                             NET_SECOND, NET_OUTPUTS);
        left -= net_size(net->row_count);
    }
    return true;
}

static bool check_header(const uint8_t *bytes, size_t size, Weights *header, Error *error) {
    if (size < sizeof *header || memcmp(bytes, MAGIC, sizeof MAGIC) != 0)
        return error_set(error, STATUS_USAGE, "not a weights file; `sprouts train` writes them");
    memcpy(header, bytes, sizeof *header);
    if (header->version < 1 || header->version > VERSION)
        return error_set(error, STATUS_USAGE,
                         "the weights have format version %u, and this program reads 1 to %d",
                         header->version, VERSION);
    size_t stated = header->version == 1 ? sizeof *header + sizeof(Format1) : header->size;
    if (size != stated)
        return error_set(error, STATUS_USAGE, "the weights are damaged: %zu bytes, not %zu", size,
                         stated);
    return header->checksum == XXH3_64bits(bytes + sizeof *header, size - sizeof *header) ||
           error_set(error, STATUS_USAGE, "the weights are damaged: the checksum differs");
}

Weights *weights_load(const void *bytes, size_t size, Error *error) {
    Weights header = {0};
    if (!check_header(bytes, size, &header, error))
        return NULL;
    if (header.version == 1)
        return from_format_1((const uint8_t *)bytes + sizeof header);
    Weights *weights = memcpy(alloc_resize(NULL, size, 1), bytes, size);
    if (check_nets(weights, error))
        return weights;
    free(weights);
    return NULL;
}

#include "search/eval/weights.h"

#include <string.h>
#include <xxhash.h>

#include "base/alloc.h"

enum { VERSION = 1 };

static const char MAGIC[] = "sprouts weights";

static uint64_t checksum(const uint8_t *file) {
    return XXH3_64bits(file + offsetof(Weights, rows), sizeof(Weights) - offsetof(Weights, rows));
}

void weights_seal(Weights *weights) {
    memcpy(weights->magic, MAGIC, sizeof weights->magic);
    weights->version = VERSION;
    weights->checksum = checksum((const uint8_t *)weights);
}

static bool check(const uint8_t *bytes, size_t size, Error *error) {
    if (size < offsetof(Weights, rows) || memcmp(bytes, MAGIC, sizeof MAGIC) != 0)
        return error_set(error, STATUS_USAGE, "not a weights file; `sprouts train` writes them");
    uint32_t version;
    uint64_t stated;
    memcpy(&version, bytes + offsetof(Weights, version), sizeof version);
    memcpy(&stated, bytes + offsetof(Weights, checksum), sizeof stated);
    if (version != VERSION)
        return error_set(error, STATUS_USAGE,
                         "the weights have format version %u, and this program reads version %d",
                         version, VERSION);
    if (size != sizeof(Weights))
        return error_set(error, STATUS_USAGE, "the weights are damaged: %zu bytes, not %zu", size,
                         sizeof(Weights));
    return stated == checksum(bytes) ||
           error_set(error, STATUS_USAGE, "the weights are damaged: the checksum differs");
}

Weights *weights_load(const void *bytes, size_t size, Error *error) {
    return check(bytes, size, error) ? memcpy(alloc_resize(NULL, size, 1), bytes, size) : NULL;
}

#include "search/eval/online_net.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/hash.h"
#include "base/vectors.h"

enum {
    WIDTH = 32,
    INPUTS = WIDTH + ONLINE_NET_SIGNALS,
    LANES = 8,
    ROWS_MIN = 256,
    ROWS_MAX = 1 << 16
};

/* Each row of weights steps by its rate over the root of its past squared gradients (Adagrad),
 * which start at a floor and fade slowly, as the search moves on to other positions. */
static const float ROW_RATE = 0.06F;
static const float LAYER_RATE = 0.35F;
static const float SQUARES_FLOOR = 0.5F;
static const float SQUARES_KEPT = 0.9999F;

/* A fact that was this likely teaches too little to be worth a step. */
static const float EXPECTED = 0.98F;

typedef float Lanes __attribute__((vector_size(LANES * sizeof(float))));

typedef union {
    Lanes lanes[WIDTH / LANES];
    float at[WIDTH];
} Row;

/* A row of weights for each input, and a last one for the bias. */
typedef struct {
    Row rows[INPUTS + 1];
    float squares[INPUTS + 1];
} Layer;

struct OnlineNet {
    Layer first, second, last;
    Row *rows;
    float *squares;
    size_t mask;
};

typedef struct {
    Row groups[ONLINE_NET_GROUPS];
    float inputs[INPUTS];
    Row first, second, logits;
} Pass;

static void scatter(Layer *layer, unsigned inputs, float range, uint64_t *seed) {
    for (unsigned i = 0; i < inputs * WIDTH; i++)
        layer->rows[i / WIDTH].at[i % WIDTH] =
            range * ((float)(hash_next(seed) >> 40) / (1 << 23) - 1);
}

OnlineNet *online_net_create(size_t memory) {
    OnlineNet *net = alloc_map(sizeof *net);
    size_t rows = ROWS_MAX;
    while (rows > ROWS_MIN && rows * (sizeof(Row) + sizeof(float)) > memory)
        rows /= 2;
    net->mask = rows - 1;
    net->rows = alloc_map(rows * sizeof(Row));
    net->squares = alloc_zeroed(rows, sizeof(float));
    uint64_t seed = 1;
    scatter(&net->first, INPUTS, 0.3F, &seed);
    scatter(&net->second, WIDTH, 0.4F, &seed);
    scatter(&net->last, WIDTH, 0.1F, &seed);
    return net;
}

void online_net_destroy(OnlineNet *net) {
    alloc_unmap(net->rows, (net->mask + 1) * sizeof(Row));
    free(net->squares);
    alloc_unmap(net, sizeof *net);
}

/* These work on the first `width` numbers of a row. */
INLINED void add_scaled(Row *sum, const Row *row, float factor, unsigned width) {
    for (unsigned j = 0; j < width / LANES; j++)
        sum->lanes[j] += row->lanes[j] * factor;
}

INLINED float dot(const Row *a, const Row *b, unsigned width) {
    Lanes sum = {0};
    for (unsigned j = 0; j < width / LANES; j++)
        sum += a->lanes[j] * b->lanes[j];
    return ((sum[0] + sum[4]) + (sum[1] + sum[5])) + ((sum[2] + sum[6]) + (sum[3] + sum[7]));
}

/* Zeroes the numbers of `row` where `gate` is not positive. */
INLINED void clamp(Row *row, const Row *gate) {
    typedef int32_t Mask __attribute__((vector_size(sizeof(Lanes))));
    for (unsigned j = 0; j < WIDTH / LANES; j++)
        row->lanes[j] = (Lanes)((Mask)row->lanes[j] & (gate->lanes[j] > 0));
}

/* Most inputs are zero, and listing the others first spares the branches that would skip them. */
INLINED unsigned list_active(const float *in, unsigned inputs, uint8_t active[INPUTS]) {
    unsigned count = 0;
    for (unsigned i = 0; i < inputs; i++) {
        active[count] = (uint8_t)i;
        count += in[i] != 0;
    }
    return count;
}

INLINED void apply(const Layer *layer, const float *in, unsigned inputs, unsigned width, Row *out) {
    uint8_t active[INPUTS];
    Row sum = layer->rows[inputs];
    for (unsigned i = 0, count = list_active(in, inputs, active); i < count; i++)
        add_scaled(&sum, &layer->rows[active[i]], in[active[i]], width);
    *out = sum;
}

INLINED void forward(const OnlineNet *net, const NetInput *input, Pass *pass) {
    Row pooled = {0};
    for (unsigned g = 0, f = 0; g < input->groups; g++) {
        /* Rows start at zero, and a unit that starts clamped would never learn. */
        Row sum = {0};
        for (unsigned j = 0; j < WIDTH / LANES; j++)
            sum.lanes[j] += 0.01F;
        for (; f < input->ends[g]; f++)
            add_scaled(&sum, &net->rows[input->features[f] & net->mask], 1, WIDTH);
        clamp(&sum, &sum);
        pass->groups[g] = sum;
        add_scaled(&pooled, &sum, 1, WIDTH);
    }
    memcpy(pass->inputs, &pooled, sizeof pooled);
    memcpy(pass->inputs + WIDTH, input->signals, sizeof input->signals);
    apply(&net->first, pass->inputs, INPUTS, WIDTH, &pass->first);
    clamp(&pass->first, &pass->first);
    apply(&net->second, pass->first.at, WIDTH, WIDTH, &pass->second);
    clamp(&pass->second, &pass->second);
    apply(&net->last, pass->second.at, WIDTH, ONLINE_NET_CLASSES, &pass->logits);
}

/* The softmax, with e^x as (1 + x/64)^64. Its floor also catches whatever is not a number. */
INLINED void soften(const float *logits, float chances[ONLINE_NET_CLASSES]) {
    float most = logits[0];
    for (unsigned k = 1; k < ONLINE_NET_CLASSES; k++)
        most = logits[k] > most ? logits[k] : most;
    Lanes odds = {0};
    for (unsigned k = 0; k < ONLINE_NET_CLASSES; k++)
        odds[k] = 1 + (logits[k] - most > -12 ? logits[k] - most : -12) / 64;
    for (unsigned i = 0; i < 6; i++)
        odds *= odds;
    float total = 0;
    for (unsigned k = 0; k < ONLINE_NET_CLASSES; k++)
        total += odds[k];
    odds /= total;
    memcpy(chances, &odds, sizeof odds);
}

VECTORIZED static void guess(const OnlineNet *net, const NetInput *input, float *chances) {
    Pass pass;
    forward(net, input, &pass);
    soften(pass.logits.at, chances);
}

void online_net_guess(const OnlineNet *net, const NetInput *input,
                      float chances[ONLINE_NET_CLASSES]) {
    guess(net, input, chances);
}

/* Steps a row against its gradient, which is `slope` times `input`; `norm` is the slope squared. */
INLINED void step(Row *row, float *squares, float rate, float input, const Row *slope, float norm,
                  unsigned width) {
    *squares = *squares * SQUARES_KEPT + input * input * norm;
    add_scaled(row, slope, -rate * input / sqrtf(*squares + SQUARES_FLOOR), width);
}

/* Steps a layer, and replaces the slope at its outputs by that at its first WIDTH inputs. */
INLINED void step_layer(Layer *layer, const float *in, unsigned inputs, unsigned width,
                        Row *slope) {
    uint8_t active[INPUTS];
    Row back = {0};
    float norm = dot(slope, slope, width);
    for (unsigned a = 0, count = list_active(in, inputs, active); a < count; a++) {
        unsigned i = active[a];
        if (i < WIDTH)
            back.at[i] = dot(&layer->rows[i], slope, width);
        step(&layer->rows[i], &layer->squares[i], LAYER_RATE, in[i], slope, norm, width);
    }
    step(&layer->rows[inputs], &layer->squares[inputs], LAYER_RATE, 1, slope, norm, width);
    *slope = back;
}

VECTORIZED static void learn(OnlineNet *net, const NetInput *input, unsigned possible) {
    Pass pass;
    Row slope = {0};
    forward(net, input, &pass);
    soften(pass.logits.at, slope.at);
    float right = 0;
    for (unsigned k = 0; k < ONLINE_NET_CLASSES; k++)
        right += possible >> k & 1 ? slope.at[k] : 0;
    if (right > EXPECTED)
        return;
    for (unsigned k = 0; k < ONLINE_NET_CLASSES; k++)
        slope.at[k] -= possible >> k & 1 ? slope.at[k] / right : 0;
    step_layer(&net->last, pass.second.at, WIDTH, ONLINE_NET_CLASSES, &slope);
    step_layer(&net->second, pass.first.at, WIDTH, WIDTH, &slope);
    step_layer(&net->first, pass.inputs, INPUTS, WIDTH, &slope);
    for (unsigned g = 0, f = 0; g < input->groups; g++) {
        Row own = slope;
        clamp(&own, &pass.groups[g]);
        float norm = dot(&own, &own, WIDTH);
        for (; f < input->ends[g]; f++) {
            size_t index = input->features[f] & net->mask;
            step(&net->rows[index], &net->squares[index], ROW_RATE, 1, &own, norm, WIDTH);
        }
    }
}

void online_net_learn(OnlineNet *net, const NetInput *input, unsigned possible) {
    learn(net, input, possible);
}

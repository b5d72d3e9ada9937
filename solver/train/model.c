#include "train/model.h"

#include <math.h>

#include "base/alloc.h"
#include "base/hash.h"
#include "base/vectors.h"
#include "train/tuning.h"

enum { BATCH = 256, SIDE = 64, LAYERS = 3 };

/* What Adagrad's sum of squares starts from, for a new row and a trained one. */
static const float ROW_FLOOR = 0.01F;
static const float WARM = 0.1F;
static const float ROW_INIT = 0.05F;

static const int8_t UNTRAINED[NET_WIDTH];

static const float CLAMP = (float)NET_CLAMP / NET_UNIT;
static const unsigned WIDTHS[LAYERS + 1] = {NET_WIDTH, NET_FIRST, NET_SECOND, NET_OUTPUTS};

typedef float Floats __attribute__((vector_size(32), aligned(4), may_alias));

/* The bias is the weights' last row. */
typedef struct {
    float weights[SIDE + 1][SIDE];
    float transposed[SIDE][SIDE];
    float gradient[SIDE + 1][SIDE], mean[SIDE + 1][SIDE], square[SIDE + 1][SIDE];
} Layer;

/* What a sample gives in each layer. */
typedef struct {
    float regions[SAMPLE_REGIONS_MAX][NET_WIDTH];
    float values[LAYERS][SIDE];
} Pass;

struct Model {
    _Alignas(64) float rows[NET_ROWS_MAX][NET_WIDTH];
    float row_squares[NET_ROWS_MAX];
    Net *net;
    const Kernel *kernel;
    float outputs[NET_OUTPUTS];
    Layer layers[LAYERS];
    Pass pass;
    uint64_t steps;
};

static float uniform(uint64_t *seed, float most) {
    return most * ((float)(hash_next(seed) >> 40) / (1 << 23) - 1);
}

static void transpose(Layer *layer) {
    for (unsigned i = 0; i < SIDE; i++) {
        for (unsigned j = 0; j < SIDE; j++)
            layer->transposed[j][i] = layer->weights[i][j];
    }
}

static size_t packed_place(unsigned layer, unsigned input, unsigned output) {
    return ((size_t)input / 2 * WIDTHS[layer + 1] + output) * 2 + input % 2;
}

static void import(Model *model, const Net *net) {
    const int16_t *packed[LAYERS] = {net->layers.first, net->layers.second, net->layers.last};
    const int32_t *biases[LAYERS] = {net->layers.first_bias, net->layers.second_bias,
                                     net->layers.last_bias};
    for (unsigned r = 0; r < net->row_count; r++) {
        /* Rows that have learned already take small steps. */
        model->row_squares[r] = memcmp(net->rows[r], UNTRAINED, NET_WIDTH) != 0 ? WARM : 0;
        for (unsigned j = 0; j < NET_WIDTH; j++)
            model->rows[r][j] = net_owners(net)[r] ? (float)net->rows[r][j] / NET_UNIT : 0;
    }
    for (unsigned l = 0; l < LAYERS; l++) {
        for (unsigned j = 0; j < WIDTHS[l + 1]; j++) {
            for (unsigned i = 0; i < WIDTHS[l]; i++)
                model->layers[l].weights[i][j] =
                    (float)packed[l][packed_place(l, i, j)] / (1 << NET_WEIGHT_SHIFT);
            model->layers[l].weights[SIDE][j] =
                (float)biases[l][j] / (NET_UNIT << NET_WEIGHT_SHIFT);
        }
    }
}

/* Also keeps the row within what a byte holds. */
INLINED void round_row(float *restrict values, int8_t *restrict bytes) {
    for (unsigned j = 0; j < NET_WIDTH; j++) {
        /* Comparing integers lets the compiler vectorize, which comparing floats does not. */
        int whole = (int)(values[j] * NET_UNIT + 1024.5F) - 1024;
        int kept = whole > INT8_MAX ? INT8_MAX : whole < -INT8_MAX ? -INT8_MAX : whole;
        values[j] -= (float)(whole - kept) / NET_UNIT;
        bytes[j] = (int8_t)kept;
    }
}

INLINED int32_t rounded(float value, float most) {
    value = value > most ? most : value;
    value = value < -most ? -most : value;
    return (int32_t)(value + copysignf(0.5F, value));
}

VECTORIZED static void round_layer(Model *model, unsigned l) {
    NetLayers *net = &model->net->layers;
    int16_t *packed = (int16_t *[]){net->first, net->second, net->last}[l];
    int32_t *biases = (int32_t *[]){net->first_bias, net->second_bias, net->last_bias}[l];
    const Layer *layer = &model->layers[l];
    unsigned outputs = WIDTHS[l + 1];
    for (unsigned i = 0; i < WIDTHS[l]; i += 2, packed += 2 * outputs) {
        for (size_t j = 0; j < outputs; j++) {
            packed[2 * j] =
                (int16_t)rounded(layer->weights[i][j] * (1 << NET_WEIGHT_SHIFT), INT16_MAX);
            packed[2 * j + 1] =
                (int16_t)rounded(layer->weights[i + 1][j] * (1 << NET_WEIGHT_SHIFT), INT16_MAX);
        }
    }
    for (unsigned j = 0; j < outputs; j++)
        biases[j] = rounded(layer->weights[SIDE][j] * (NET_UNIT << NET_WEIGHT_SHIFT), 1 << 30);
}

Model *model_create(Net *net, bool random, uint64_t seed) {
    Model *model = alloc_map(sizeof *model);
    model->net = net;
    model->kernel = net_kernel(0);
    for (unsigned r = 0; r < net->row_count; r++) {
        for (unsigned j = 0; j < NET_WIDTH; j++)
            model->rows[r][j] = uniform(&seed, ROW_INIT);
    }
    for (unsigned l = 0; l < LAYERS; l++) {
        for (unsigned i = 0; i < WIDTHS[l]; i++) {
            for (unsigned j = 0; j < WIDTHS[l + 1]; j++)
                model->layers[l].weights[i][j] = uniform(&seed, sqrtf(3.0F / (float)WIDTHS[l]));
        }
    }
    if (!random)
        import(model, net);
    for (unsigned r = 0; r < net->row_count; r++) {
        if (net_owners(net)[r])
            round_row(model->rows[r], net->rows[r]);
    }
    for (unsigned l = 0; l < LAYERS; l++) {
        transpose(&model->layers[l]);
        round_layer(model, l);
    }
    return model;
}

void model_destroy(Model *model) {
    alloc_unmap(model, sizeof *model);
}

INLINED void add_scaled(float *restrict to, const float *restrict from, float scale,
                        unsigned count) {
#pragma GCC unroll 8
    for (unsigned j = 0; j < count / 8; j++)
        ((Floats *)to)[j] += scale * ((const Floats *)from)[j];
}

/* Lists the places that are not zero: about half of a layer's inputs are. */
INLINED unsigned list_active(const float *values, unsigned count, uint8_t *active) {
    unsigned found = 0;
    for (unsigned i = 0; i < count; i++) {
        active[found] = (uint8_t)i;
        found += values[i] != 0;
    }
    return found;
}

/* Adds `in` times a matrix to `out`. */
INLINED void multiply(const float *in, unsigned inputs, const float *matrix, unsigned outputs,
                      float *out) {
    uint8_t active[SIDE];
    float sums[SIDE];
    memcpy(sums, out, outputs * sizeof *out);
    for (unsigned i = 0, count = list_active(in, inputs, active); i < count; i++)
        add_scaled(sums, matrix + (size_t)active[i] * SIDE, in[active[i]], outputs);
    memcpy(out, sums, outputs * sizeof *out);
}

INLINED void forward(const Layer *layer, unsigned l, const float *in, float *out) {
    memcpy(out, layer->weights[SIDE], WIDTHS[l + 1] * sizeof *out);
    multiply(in, WIDTHS[l], layer->weights[0], WIDTHS[l + 1], out);
    for (unsigned j = 0; j < WIDTHS[l + 1]; j++)
        out[j] = out[j] > 0 ? out[j] : 0;
}

INLINED void backward(Layer *layer, unsigned l, const float *in, const float *after,
                      float *before) {
    uint8_t active[SIDE];
    for (unsigned i = 0, count = list_active(in, WIDTHS[l], active); i < count; i++)
        add_scaled(layer->gradient[active[i]], after, in[active[i]], WIDTHS[l + 1]);
    add_scaled(layer->gradient[SIDE], after, 1, WIDTHS[l + 1]);
    memset(before, 0, WIDTHS[l] * sizeof *before);
    multiply(after, WIDTHS[l + 1], layer->transposed[0], WIDTHS[l], before);
    for (unsigned i = 0; i < WIDTHS[l]; i++)
        before[i] = in[i] > 0 ? before[i] : 0;
}

VECTORIZED static void step_layer(Layer *layer, unsigned l, float rate) {
    for (unsigned i = 0; i <= SIDE; i++) {
        for (unsigned j = 0, end = i < WIDTHS[l] || i == SIDE ? WIDTHS[l + 1] : 0; j < end; j++) {
            /* The small terms keep idle weights out of the slow subnormal range. */
            float gradient = layer->gradient[i][j] + 1e-12F;
            layer->mean[i][j] += 0.1F * (gradient - layer->mean[i][j]);
            layer->square[i][j] += 0.01F * (gradient * gradient - layer->square[i][j]);
            layer->weights[i][j] -= rate * layer->mean[i][j] / (sqrtf(layer->square[i][j]) + 1e-3F);
            layer->gradient[i][j] = 0;
        }
    }
    transpose(layer);
}

INLINED void step_row(Model *model, unsigned row, const float *gradient, float square,
                      float rate_scale) {
    float rate = ROW_RATE * rate_scale / sqrtf((model->row_squares[row] += square) + ROW_FLOOR);
    add_scaled(model->rows[row], gradient, -rate, NET_WIDTH);
    round_row(model->rows[row], model->net->rows[row]);
}

static unsigned group_size(const uint16_t *rows) {
    unsigned count = 0;
    while (rows[count] != SAMPLE_REGION_END)
        count++;
    return count;
}

VECTORIZED static void run_forward(const Model *model, const Sample *sample, const uint16_t *rows,
                                   Pass *pass) {
    memset(pass->values[0], 0, sizeof pass->values[0]);
    const uint16_t *row = rows + sample->first;
    for (unsigned r = 0, count; r < sample->regions; r++, row += count + 1) {
        count = group_size(row);
        for (unsigned i = 0; i < count * NET_WIDTH; i += 16)
            __builtin_prefetch(&model->rows[row[i / NET_WIDTH]][i % NET_WIDTH]);
        Vector group = {0};
        model->kernel->add_region(model->net, &(Vector){0}, row, count, &group);
        for (unsigned j = 0; j < NET_WIDTH; j++)
            pass->values[0][j] += pass->regions[r][j] = (float)group.at[j] / NET_UNIT;
    }
    forward(&model->layers[0], 0, pass->values[0], pass->values[1]);
    forward(&model->layers[1], 1, pass->values[1], pass->values[2]);
}

VECTORIZED static void run_backward(Model *model, const Sample *sample, const uint16_t *rows,
                                    const float *errors, float rate_scale) {
    const Pass *pass = &model->pass;
    float gradients[LAYERS][SIDE];
    backward(&model->layers[2], 2, pass->values[2], errors, gradients[2]);
    backward(&model->layers[1], 1, pass->values[1], gradients[2], gradients[1]);
    backward(&model->layers[0], 0, pass->values[0], gradients[1], gradients[0]);

    float square = 0;
    for (unsigned j = 0; j < NET_WIDTH; j++)
        square += gradients[0][j] * gradients[0][j] / NET_WIDTH;
    const uint16_t *row = rows + sample->first;
    for (unsigned r = 0; r < sample->regions; r++, row++) {
        const float *region = pass->regions[r];
        float gradient[NET_WIDTH];
        for (unsigned j = 0; j < NET_WIDTH; j++)
            gradient[j] = ((region[j] > 0) & (region[j] < CLAMP)) ? gradients[0][j] : 0;
        for (; *row != SAMPLE_REGION_END; row++)
            step_row(model, *row, gradient, square, rate_scale);
    }
}

const float *model_run(Model *model, const Sample *sample, const uint16_t *rows) {
    Vector pooled = {0};
    const uint16_t *row = rows + sample->first;
    for (unsigned r = 0, count; r < sample->regions; r++, row += count + 1) {
        count = group_size(row);
        model->kernel->add_region(model->net, &(Vector){0}, row, count, &pooled);
    }
    int16_t outputs[NET_OUTPUTS];
    model->kernel->finish(model->net, &pooled, outputs);
    for (unsigned k = 0; k < NET_OUTPUTS; k++)
        model->outputs[k] = (float)outputs[k] / NET_UNIT;
    return model->outputs;
}

void model_correct(Model *model, const Sample *sample, const uint16_t *rows,
                   const float gradient[NET_OUTPUTS], float rate_scale) {
    run_forward(model, sample, rows, &model->pass);
    run_backward(model, sample, rows, gradient, rate_scale);
    if (++model->steps % BATCH)
        return;
    for (unsigned l = 0; l < LAYERS; l++) {
        step_layer(&model->layers[l], l, LAYER_RATE * rate_scale);
        round_layer(model, l);
    }
}

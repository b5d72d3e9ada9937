#include "train/model.h"

#include <math.h>

#include "base/alloc.h"
#include "base/hash.h"
#include "base/vectors.h"
#include "train/tuning.h"

enum { BATCH = 256, CLIP_PERIOD = 1 << 15, SIDE = 64, LAYERS = 3 };

/* What Adagrad's sum of squares starts from, for a new row and a trained one. */
static const float ROW_FLOOR = 0.01F;
static const float WARM = 0.1F;
static const float ROW_INIT = 0.05F;

static const float ROW_MOST = 127.0F / NET_UNIT;
static const float CLAMP = (float)NET_CLAMP / NET_UNIT;
static const unsigned WIDTHS[LAYERS + 1] = {NET_WIDTH, NET_FIRST, NET_SECOND, NET_OUTPUTS};

typedef float Floats __attribute__((vector_size(32), aligned(4), may_alias));

/* The bias is the weights' last row. */
typedef struct {
    float weights[SIDE + 1][SIDE];
    float transposed[SIDE][SIDE];
    float gradient[SIDE + 1][SIDE], mean[SIDE + 1][SIDE], square[SIDE + 1][SIDE];
} Layer;

/* What the last run left in each layer. */
typedef struct {
    float regions[SAMPLE_REGIONS_MAX][NET_WIDTH];
    float values[LAYERS + 1][SIDE];
} Pass;

struct Model {
    _Alignas(64) float rows[NET_ROWS][NET_WIDTH];
    float row_squares[NET_ROWS];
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

static void import(Model *model, const Weights *weights) {
    const int16_t *packed[LAYERS] = {weights->first, weights->second, weights->last};
    const int32_t *biases[LAYERS] = {weights->first_bias, weights->second_bias, weights->last_bias};
    for (unsigned r = 0; r < NET_ROWS; r++) {
        /* Rows that have learned already take small steps. */
        model->row_squares[r] = weights->owners[r] ? WARM : 0;
        for (unsigned j = 0; j < NET_WIDTH; j++)
            model->rows[r][j] = weights->owners[r] ? (float)weights->rows[r][j] / NET_UNIT : 0;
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

Model *model_create(const Weights *start, uint64_t seed) {
    Model *model = alloc_map(sizeof *model);
    for (unsigned r = 0; r < NET_ROWS; r++) {
        for (unsigned j = 0; j < NET_WIDTH; j++)
            model->rows[r][j] = uniform(&seed, ROW_INIT);
    }
    for (unsigned l = 0; l < LAYERS; l++) {
        for (unsigned i = 0; i < WIDTHS[l]; i++) {
            for (unsigned j = 0; j < WIDTHS[l + 1]; j++)
                model->layers[l].weights[i][j] = uniform(&seed, sqrtf(3.0F / (float)WIDTHS[l]));
        }
    }
    if (start)
        import(model, start);
    for (unsigned l = 0; l < LAYERS; l++)
        transpose(&model->layers[l]);
    return model;
}

void model_destroy(Model *model) {
    alloc_unmap(model, sizeof *model);
}

static long rounded(float value, float unit, long most) {
    long whole = lrintf(value * unit);
    return whole > most ? most : whole < -most ? -most : whole;
}

void model_export(const Model *model, Weights *weights) {
    int16_t *packed[LAYERS] = {weights->first, weights->second, weights->last};
    int32_t *biases[LAYERS] = {weights->first_bias, weights->second_bias, weights->last_bias};
    for (unsigned r = 0; r < NET_ROWS; r++) {
        for (unsigned j = 0; j < NET_WIDTH; j++)
            weights->rows[r][j] =
                (int8_t)(weights->owners[r] ? rounded(model->rows[r][j], NET_UNIT, INT8_MAX) : 0);
    }
    for (unsigned l = 0; l < LAYERS; l++) {
        const Layer *layer = &model->layers[l];
        for (unsigned j = 0; j < WIDTHS[l + 1]; j++) {
            for (unsigned i = 0; i < WIDTHS[l]; i++)
                packed[l][packed_place(l, i, j)] =
                    (int16_t)rounded(layer->weights[i][j], 1 << NET_WEIGHT_SHIFT, INT16_MAX);
            biases[l][j] =
                (int32_t)rounded(layer->weights[SIDE][j], NET_UNIT << NET_WEIGHT_SHIFT, INT32_MAX);
        }
    }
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
    for (unsigned j = 0; l + 1 < LAYERS && j < WIDTHS[l + 1]; j++)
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

INLINED void step_row(Model *model, unsigned row, const float *gradient, float square, float pace) {
    float rate = ROW_RATE * pace / sqrtf((model->row_squares[row] += square) + ROW_FLOOR);
    add_scaled(model->rows[row], gradient, -rate, NET_WIDTH);
}

/* Keeps the rows within what a byte holds. */
VECTORIZED static void clip_rows(Model *model) {
    for (unsigned r = 0; r < NET_ROWS; r++) {
        for (unsigned j = 0; j < NET_WIDTH; j++) {
            float value = model->rows[r][j] > ROW_MOST ? ROW_MOST : model->rows[r][j];
            model->rows[r][j] = value < -ROW_MOST ? -ROW_MOST : value;
        }
    }
}

VECTORIZED static void run_forward(const Model *model, const Sample *sample, const uint16_t *rows,
                                   Pass *pass) {
    memset(pass->values[0], 0, sizeof pass->values[0]);
    const uint16_t *row = rows + sample->first;
    for (unsigned r = 0; r < sample->regions; r++, row++) {
        float sum[NET_WIDTH] = {0};
        for (; *row != SAMPLE_REGION_END; row++)
            add_scaled(sum, model->rows[*row], 1, NET_WIDTH);
        for (unsigned j = 0; j < NET_WIDTH; j++) {
            float value = sum[j] > 0 ? sum[j] : 0;
            pass->values[0][j] += pass->regions[r][j] = value < CLAMP ? value : CLAMP;
        }
    }
    forward(&model->layers[0], 0, pass->values[0], pass->values[1]);
    forward(&model->layers[1], 1, pass->values[1], pass->values[2]);
    forward(&model->layers[2], 2, pass->values[2], pass->values[3]);
}

VECTORIZED static void run_backward(Model *model, const Sample *sample, const uint16_t *rows,
                                    const float *errors, float pace) {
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
            step_row(model, *row, gradient, square, pace);
    }
}

const float *model_run(Model *model, const Sample *sample, const uint16_t *rows) {
    run_forward(model, sample, rows, &model->pass);
    return model->pass.values[LAYERS];
}

void model_correct(Model *model, const Sample *sample, const uint16_t *rows,
                   const float gradient[NET_OUTPUTS], float pace) {
    run_backward(model, sample, rows, gradient, pace);
    for (unsigned l = 0; l < LAYERS && model->steps % BATCH == BATCH - 1; l++)
        step_layer(&model->layers[l], l, LAYER_RATE * pace);
    if (++model->steps % CLIP_PERIOD == 0)
        clip_rows(model);
}

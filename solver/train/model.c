#include "train/model.h"

#include <math.h>

#include "base/alloc.h"
#include "base/hash.h"
#include "search/estimate.h"

#if defined(__x86_64__)
#define VECTORIZED __attribute__((target_clones("avx2", "default")))
#else
#define VECTORIZED
#endif
#define INLINED static inline __attribute__((always_inline))

enum { BATCH = 512, CLIP_PERIOD = 1 << 15, SIDE = 64, LAYERS = 3 };

/* Learning rates, and what Adagrad's sum of squares starts from. */
static const float ROW_RATE = 0.1F;
static const float LAYER_RATE = 0.003F;
static const float ROW_FLOOR = 0.01F;
static const float WARM = 0.1F;
static const float ROW_INIT = 0.05F;

/* The weight of an exact nimber against an excluded one, and of each doubling of a loss's uses. */
static const float EXACT_WEIGHT = 1.5F;
static const float USES_WEIGHT = 0.5F;

/* The surprise below which a lesson counts as known. */
static const float KNOWN = 0.03F;

/* How often each output is the right one, roughly, and how hard it pulls. */
static const float SMOOTH = 0.05F;
static const float PRIOR[GUESSES] = {0.5F, 0.2F, 0.12F, 0.12F, 0.03F, 0.02F, 0.005F, 0.005F};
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

struct Model {
    _Alignas(64) float rows[NET_ROWS][NET_WIDTH];
    float row_squares[NET_ROWS];
    Layer layers[LAYERS];
    uint64_t lessons;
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

/* The loss is minus the log of the chance of the nimbers that the fact allows. Sets its gradient.
 */
static float judge_fact(const Lesson *lesson, const float *outputs, float *gradient) {
    Fact fact = lesson->fact;
    float most = outputs[0];
    for (unsigned k = 1; k < GUESSES; k++)
        most = outputs[k] > most ? outputs[k] : most;
    float odds[GUESSES];
    float allowed[GUESSES];
    float total = 0;
    float total_allowed = 0;
    for (unsigned k = 0; k < GUESSES; k++) {
        /* Without a floor, a fact that is thought impossible would make training diverge. */
        float below = outputs[k] - most;
        total += odds[k] = expf(below < -20 ? -20 : below);
        total_allowed += allowed[k] =
            fact_outcome(fact, k ^ (unsigned)lesson->parity) == OUTCOME_WIN ? 0 : odds[k];
    }
    if (total_allowed <= 0)
        return 0;
    /* A fact that only excludes nimbers is best fitted by a nimber so rare that no fact ever
     * excludes it. A pull toward the usual ones keeps the net from that. */
    float prior = 0;
    for (unsigned k = 0; k < GUESSES; k++)
        prior += allowed[k] > 0 ? PRIOR[k] : 0;
    for (unsigned k = 0; k < GUESSES; k++)
        allowed[k] += allowed[k] > 0 ? SMOOTH * (total_allowed * PRIOR[k] / prior - allowed[k]) : 0;
    for (unsigned k = 0; k < GUESSES; k++)
        gradient[k] =
            (fact.exact ? EXACT_WEIGHT : 1) * (odds[k] / total - allowed[k] / total_allowed);
    return logf(total / total_allowed);
}

/* The same for the chance that a proof moves to the land, at each heap where it could. */
static float judge_choice(const Lesson *lesson, const float *outputs, float *gradient) {
    float surprise = 0;
    for (unsigned heap = 0; heap < GUESSES; heap++) {
        bool chosen = lesson->uses && lesson->fact.nimber == heap;
        if (!chosen && !(lesson->passed >> heap & 1))
            continue;
        unsigned k = heap ^ (unsigned)lesson->parity;
        float chance = 1 / (1 + expf(-fmaxf(fminf(outputs[k], 15), -15)));
        float weight = chosen ? 1 + USES_WEIGHT * log2f(lesson->uses) : 1;
        gradient[k] = weight * (chance - (float)chosen);
        surprise -= logf(chosen ? chance : 1 - chance);
    }
    return surprise;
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

VECTORIZED static float learn(Model *model, const Lesson *lesson, const uint16_t *rows,
                              float pace) {
    float regions[LESSON_REGIONS_MAX][NET_WIDTH];
    float values[LAYERS + 1][SIDE];
    float gradients[LAYERS + 1][SIDE];
    memset(values[0], 0, sizeof values[0]);
    const uint16_t *row = rows + lesson->first;
    for (unsigned r = 0; r < lesson->regions; r++, row++) {
        float sum[NET_WIDTH] = {0};
        for (; *row != LESSON_REGION_END; row++)
            add_scaled(sum, model->rows[*row], 1, NET_WIDTH);
        for (unsigned j = 0; j < NET_WIDTH; j++) {
            float value = sum[j] > 0 ? sum[j] : 0;
            values[0][j] += regions[r][j] = value < CLAMP ? value : CLAMP;
        }
    }
    forward(&model->layers[0], 0, values[0], values[1]);
    forward(&model->layers[1], 1, values[1], values[2]);
    forward(&model->layers[2], 2, values[2], values[3]);
    memset(gradients[3], 0, sizeof gradients[3]);
    float surprise = judge_choice(lesson, values[3] + GUESSES, gradients[3] + GUESSES);
    surprise += fact_is_empty(lesson->fact) ? 0 : judge_fact(lesson, values[3], gradients[3]);
    /* Most lessons are soon known. Taking few of those, in longer steps, is as good. */
    if (surprise < KNOWN && model->lessons % 8)
        return surprise;
    for (unsigned k = 0; surprise < KNOWN && k < NET_OUTPUTS; k++)
        gradients[3][k] *= 8;
    backward(&model->layers[2], 2, values[2], gradients[3], gradients[2]);
    backward(&model->layers[1], 1, values[1], gradients[2], gradients[1]);
    backward(&model->layers[0], 0, values[0], gradients[1], gradients[0]);

    float square = 0;
    for (unsigned j = 0; j < NET_WIDTH; j++)
        square += gradients[0][j] * gradients[0][j] / NET_WIDTH;
    row = rows + lesson->first;
    for (unsigned r = 0; r < lesson->regions; r++, row++) {
        float gradient[NET_WIDTH];
        for (unsigned j = 0; j < NET_WIDTH; j++)
            gradient[j] = ((regions[r][j] > 0) & (regions[r][j] < CLAMP)) ? gradients[0][j] : 0;
        for (; *row != LESSON_REGION_END; row++)
            step_row(model, *row, gradient, square, pace);
    }
    return surprise;
}

float model_learn(Model *model, const Lesson *lesson, const uint16_t *rows, float pace) {
    float surprise = learn(model, lesson, rows, pace);
    for (unsigned l = 0; l < LAYERS && model->lessons % BATCH == BATCH - 1; l++)
        step_layer(&model->layers[l], l, LAYER_RATE * pace);
    if (++model->lessons % CLIP_PERIOD == 0)
        clip_rows(model);
    return surprise;
}

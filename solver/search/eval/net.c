#include "search/eval/net.h"

#include <string.h>

#include "base/alloc.h"
#include "base/vectors.h"

#if defined(__x86_64__)
#include <immintrin.h>
#endif

Net *net_create(Rules rules, unsigned row_count) {
    Net *net = alloc_zeroed(1, net_size(row_count));
    net->rules = rules;
    net->row_count = row_count;
    memcpy(net->widths, (uint32_t[]){NET_WIDTH, NET_FIRST, NET_SECOND, NET_OUTPUTS},
           sizeof net->widths);
    return net;
}

/* Sums wrap around, as the vector instructions' do. */
INLINED void add_rows_portable(const Net *net, const Vector *start, const uint16_t *rows,
                               unsigned count, Vector *restrict sum) {
    for (unsigned j = 0; j < NET_WIDTH; j++)
        sum->at[j] = start->at[j];
    for (unsigned i = 0; i < count; i++) {
        for (unsigned j = 0; j < NET_WIDTH; j++)
            sum->at[j] = (int16_t)(sum->at[j] + net->rows[rows[i]][j]);
    }
}

INLINED void add_clamped(const Vector *restrict region, Vector *restrict land) {
    for (unsigned j = 0; j < NET_WIDTH; j++) {
        int16_t value = region->at[j];
        value = value < 0 ? 0 : value;
        value = value > NET_CLAMP ? NET_CLAMP : value;
        land->at[j] = (int16_t)(land->at[j] + value);
    }
}

INLINED void rescale(const int32_t *restrict sums, unsigned count, int32_t least,
                     int16_t *restrict out) {
    for (unsigned j = 0; j < count; j++) {
        int32_t value = sums[j] >> NET_WEIGHT_SHIFT;
        value = value < least ? least : value;
        out[j] = (int16_t)(value > INT16_MAX ? INT16_MAX : value);
    }
}

INLINED void layer_portable(const int16_t *in, unsigned inputs, const int16_t *weights,
                            const int32_t *bias, unsigned outputs, int32_t *restrict sums) {
    memcpy(sums, bias, outputs * sizeof *sums);
    for (unsigned i = 0; i < inputs; i += 2, weights += 2 * outputs) {
        for (unsigned j = 0; j < outputs; j++)
            sums[j] = (int32_t)((uint32_t)sums[j] + (uint32_t)(in[i] * weights[2 * j]) +
                                (uint32_t)(in[i + 1] * weights[2 * j + 1]));
    }
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and attributes */

/* The same on registers of any width. A layer takes a pair of inputs at a time. */
#define VECTOR_CODE(name, target, Register, Half, prefix)                                          \
    target INLINED void add_rows_##name(const Net *net, const Vector *start, const uint16_t *rows, \
                                        unsigned count, Vector *sum) {                             \
        enum { REGISTERS = sizeof(Vector) / sizeof(Register) };                                    \
        Register totals[REGISTERS];                                                                \
        for (unsigned j = 0; j < REGISTERS; j++)                                                   \
            totals[j] = ((const Register##_u *)start->at)[j];                                      \
        for (unsigned i = 0; i < count; i++) {                                                     \
            const Half##_u *row = (const Half##_u *)net->rows[rows[i]];                            \
            for (unsigned j = 0; j < REGISTERS; j++)                                               \
                totals[j] = prefix##_add_epi16(totals[j], prefix##_cvtepi8_epi16(row[j]));         \
        }                                                                                          \
        for (unsigned j = 0; j < REGISTERS; j++)                                                   \
            ((Register##_u *)sum->at)[j] = totals[j];                                              \
    }                                                                                              \
    target INLINED void layer_##name(const int16_t *in, unsigned inputs, const int16_t *weights,   \
                                     const int32_t *bias, unsigned outputs, int32_t *sums) {       \
        enum { LANES = sizeof(Register) / sizeof *sums };                                          \
        Register totals[NET_FIRST / LANES];                                                        \
        for (unsigned j = 0; j < outputs / LANES; j++)                                             \
            totals[j] = ((const Register##_u *)bias)[j];                                           \
        for (unsigned i = 0; i < inputs; i += 2) {                                                 \
            int32_t pair;                                                                          \
            memcpy(&pair, in + i, sizeof pair);                                                    \
            for (unsigned j = 0; j < outputs / LANES; j++, weights += 2 * LANES) {                 \
                Register factors = *(const Register##_u *)weights;                                 \
                totals[j] = prefix##_add_epi32(                                                    \
                    totals[j], prefix##_madd_epi16(prefix##_set1_epi32(pair), factors));           \
            }                                                                                      \
        }                                                                                          \
        for (unsigned j = 0; j < outputs / LANES; j++)                                             \
            ((Register##_u *)sums)[j] = totals[j];                                                 \
    }

#define KERNEL(name, target)                                                                       \
    target static void sum_rows_##name(const Net *net, const uint16_t *rows, unsigned count,       \
                                       Vector *sum) {                                              \
        add_rows_##name(net, &(Vector){0}, rows, count, sum);                                      \
    }                                                                                              \
    target static void add_region_##name(const Net *net, const Vector *start,                      \
                                         const uint16_t *rows, unsigned count, Vector *land) {     \
        Vector region;                                                                             \
        add_rows_##name(net, start, rows, count, &region);                                         \
        add_clamped(&region, land);                                                                \
    }                                                                                              \
    target static void finish_##name(const Net *net, const Vector *land,                           \
                                     int16_t outputs[NET_OUTPUTS]) {                               \
        int32_t sums[NET_FIRST];                                                                   \
        int16_t hidden[NET_FIRST];                                                                 \
        layer_##name(land->at, NET_WIDTH, net->layers.first, net->layers.first_bias, NET_FIRST,    \
                     sums);                                                                        \
        rescale(sums, NET_FIRST, 0, hidden);                                                       \
        layer_##name(hidden, NET_FIRST, net->layers.second, net->layers.second_bias, NET_SECOND,   \
                     sums);                                                                        \
        rescale(sums, NET_SECOND, 0, hidden);                                                      \
        layer_##name(hidden, NET_SECOND, net->layers.last, net->layers.last_bias, NET_OUTPUTS,     \
                     sums);                                                                        \
        rescale(sums, NET_OUTPUTS, INT16_MIN, outputs);                                            \
    }                                                                                              \
    static const Kernel KERNEL_##name = {#name, sum_rows_##name, add_region_##name, finish_##name};
/* NOLINTEND(bugprone-macro-parentheses) */

KERNEL(portable, )

#if defined(__x86_64__)
#define AVX2 __attribute__((target("avx2")))
#define AVX512 __attribute__((target("avx512f,avx512bw")))
VECTOR_CODE(avx2, AVX2, __m256i, __m128i, _mm256)
VECTOR_CODE(avx512, AVX512, __m512i, __m256i, _mm512)
KERNEL(avx2, AVX2)
KERNEL(avx512, AVX512)
#endif

const Kernel *net_kernel(unsigned index) {
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx512bw") && index-- == 0)
        return &KERNEL_avx512;
    if (__builtin_cpu_supports("avx2") && index-- == 0)
        return &KERNEL_avx2;
#endif
    return index == 0 ? &KERNEL_portable : NULL;
}

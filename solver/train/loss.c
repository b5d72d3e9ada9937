#include "train/loss.h"

#include <math.h>

#include "base/hash.h"
#include "search/eval/pn_init.h"
#include "train/tuning.h"

/* Most children are out of the question, so only one sample in a period looks at them again. */
enum { FULL_PASS_PERIOD = 5 };
static const float RIVAL_CHANCE = 0.005F;

/* A fact that only excludes nimbers is best fitted by a nimber so rare that no fact ever excludes
 * it. So each pair of outputs gets only so much credit for such a fact, and a share of SMOOTH is
 * aimed at how often each output is the right one, roughly. */
static const float CREDIT[GUESSES / 2] = {1, 0.9F, 0.4F, 0.16F};
static const float PRIOR[GUESSES] = {0.5F, 0.2F, 0.12F, 0.12F, 0.03F, 0.02F, 0.005F, 0.005F};

/* e^x as (1 + x/256)^256, which the compiler vectorizes. */
static float exp_below_zero(float x) {
    float power = 1 + (x < -20 ? -20 : x) / 256;
    for (unsigned i = 0; i < 8; i++)
        power *= power;
    return power;
}

/* Sets the chance of each output. Without a floor, a fact that is thought impossible would make
 * training diverge. */
static void soften(const float *outputs, float chances[GUESSES]) {
    float most = outputs[0];
    for (unsigned k = 1; k < GUESSES; k++)
        most = outputs[k] > most ? outputs[k] : most;
    float total = 0;
    for (unsigned k = 0; k < GUESSES; k++)
        total += chances[k] = exp_below_zero(outputs[k] - most);
    for (unsigned k = 0; k < GUESSES; k++)
        chances[k] /= total;
}

/* The loss is minus the log of the chance of the nimbers that the fact allows. Sets its gradient.
 */
static float fact_loss(const Sample *sample, const float *chances, float *gradient) {
    float allowed[GUESSES];
    float total = 0;
    float prior = 0;
    float chance = 0;
    for (unsigned k = 0; k < GUESSES; k++) {
        bool open = fact_outcome(sample->fact, k ^ (unsigned)sample->offset) != OUTCOME_WIN;
        total += allowed[k] = open ? chances[k] * CREDIT[k / 2] : 0;
        chance += open ? chances[k] : 0;
        prior += open ? PRIOR[k] : 0;
    }
    if (total <= 0 || fact_is_empty(sample->fact))
        return 0;
    for (unsigned k = 0; k < GUESSES; k++) {
        float aim = (1 - SMOOTH) * allowed[k] / total + SMOOTH * PRIOR[k] / prior;
        gradient[k] =
            (sample->fact.exact ? EXACT_WEIGHT : 1) * (chances[k] - (allowed[k] > 0 ? aim : 0));
    }
    return -logf(chance);
}

/* Sets the gradient of the squared errors of the costs. */
static void cost_loss(const Sample *sample, const float *outputs, float *gradient) {
    for (unsigned heap = 0; heap < GUESSES; heap++) {
        if (!sample->costs.at[heap])
            continue;
        bool loss = fact_outcome(sample->fact, heap) == OUTCOME_LOSS;
        float size = sample->size - COST_SIZE;
        float usual = loss ? LOSS_COST + LOSS_COST_SLOPE * size : WIN_COST + WIN_COST_SLOPE * size;
        unsigned k = (loss ? HEAD_LOSS_COST : HEAD_WIN_COST) + (heap ^ (unsigned)sample->offset);
        float cost = (float)(sample->costs.at[heap] - 1) / COST_UNIT;
        gradient[k] = COST_WEIGHT * (usual + outputs[k] - cost);
    }
}

/* Whether to step by a gradient now, which it scales if it is small. */
static bool worth_a_step(Learner *learner, float gradient[NET_OUTPUTS]) {
    float error = 0;
    for (unsigned k = 0; k < NET_OUTPUTS; k++)
        error += fabsf(gradient[k]);
    if (error <= ERROR_LEAST * (float)(hash_next(&learner->seed) >> 40) / (1 << 24))
        return false;
    for (unsigned k = 0; k < NET_OUTPUTS && error < ERROR_LEAST; k++)
        gradient[k] *= ERROR_LEAST / error;
    return true;
}

float loss_fact(Learner *learner, size_t example) {
    const Sample *sample = &learner->samples->samples[example];
    float chances[GUESSES];
    float gradient[NET_OUTPUTS] = {0};
    const float *outputs = model_run(learner->model, sample, learner->samples->rows);
    soften(outputs, chances);
    cost_loss(sample, outputs, gradient);
    float cross_entropy = fact_loss(sample, chances, gradient);
    if (worth_a_step(learner, gradient))
        model_correct(learner->model, sample, learner->samples->rows, gradient,
                      learner->rate_scale);
    return cross_entropy;
}

/* A land of a child, at the heap where the child would be a loss. */
typedef struct {
    const Sample *sample;
    float chances[GUESSES], logits[GUESSES];
    unsigned output;
    float cost;
} Scored;

static unsigned likely_output(const Scored *scored) {
    unsigned best = 0;
    for (unsigned k = 1; k < GUESSES; k++)
        best = scored->chances[k] > scored->chances[best] ? k : best;
    return scored->sample->fact.exact
               ? scored->sample->fact.nimber ^ (unsigned)scored->sample->offset
               : best;
}

/* What proving a child a loss would cost, as the search reckons it: each of the smaller lands at
 * its nimber, and the largest at the heap that is left. */
static float child_cost(Learner *learner, const Item *items, Scored *scores) {
    Scored *largest = scores;
    unsigned heap = items->heap;
    for (unsigned i = 0; i < items->lands; i++) {
        Scored *scored = &scores[i];
        scored->sample = &learner->samples->samples[items[i].example];
        const float *outputs = model_run(learner->model, scored->sample, learner->samples->rows);
        soften(outputs, scored->chances);
        memcpy(scored->logits, outputs + HEAD_POLICY, sizeof scored->logits);
        scored->output = likely_output(scored);
        heap ^= scored->output ^ (unsigned)scored->sample->offset;
        largest = scored->sample->size > largest->sample->size ? scored : largest;
    }
    largest->output ^= heap;
    float total = 0;
    for (Scored *scored = scores; scored < scores + items->lands; scored++) {
        float chance = scored->output < GUESSES ? scored->chances[scored->output] : 0;
        scored->output = scored->output < GUESSES ? scored->output : GUESSES - 1;
        float choice = fminf(fmaxf(scored->logits[scored->output] - POLICY_BASELINE, -20), 20);
        float size = fminf(scored->sample->size, SIZE_LOG_MAX);
        total += scored->cost = exp2f(size - choice * (float)M_LOG2E) / (chance + CHANCE_FLOOR);
    }
    return total;
}

/* Moves the children that cost at most so much up behind the chosen one, and returns their end. */
static uint32_t rivals_first(Item *items, size_t count, const float *costs, float most) {
    Item others[DECISION_LANDS_MAX];
    uint32_t kept = 0;
    size_t left = 0;
    for (size_t i = 0; i < count;) {
        bool rival = !i || costs[i] <= most;
        for (size_t end = i + items[i].lands; i < end; i++)
            *(rival ? &items[kept++] : &others[left++]) = items[i];
    }
    memcpy(items + kept, others, left * sizeof *others);
    return kept;
}

/* Each child is moved to with a chance of one over its cost, and the loss is minus the log of the
 * chosen child's chance. */
float loss_decision(Learner *learner, Decision *decision, Item *items) {
    bool all = !decision->rivals || hash_next(&learner->seed) % FULL_PASS_PERIOD == 0;
    size_t count = all ? decision->count : decision->rivals;
    Scored scores[DECISION_LANDS_MAX];
    float costs[DECISION_LANDS_MAX];
    for (size_t i = 0; i < count; i++) {
        const Sample *sample = &learner->samples->samples[items[i].example];
        if (!sample->regions)
            return 0;
        __builtin_prefetch(learner->samples->rows + sample->first);
        __builtin_prefetch(learner->samples->rows + sample->first + 32);
    }
    float total = 0;
    for (size_t i = 0; i < count; i += items[i].lands)
        total += 1 / (costs[i] = child_cost(learner, items + i, scores + i));
    for (size_t i = 0; i < count; i += items[i].lands) {
        float chance = 1 / costs[i] / total;
        for (const Scored *scored = scores + i; scored < scores + i + items[i].lands; scored++) {
            float gradient[NET_OUTPUTS] = {0};
            /* Facts matter most where they make a child look better than it is. */
            (void)fact_loss(scored->sample, scored->chances, gradient);
            for (unsigned k = 0; k < GUESSES; k++)
                gradient[k] *= i ? chance : CHOSEN_FACT;
            float *choice = &gradient[HEAD_POLICY + scored->output];
            *choice = (chance - (i ? 0.0F : 1.0F)) * scored->cost / costs[i];
            *choice += i ? 0 : POLICY_PULL * (scored->logits[scored->output] - POLICY_BASELINE);
            if (!worth_a_step(learner, gradient))
                continue;
            model_correct(learner->model, scored->sample, learner->samples->rows, gradient,
                          learner->rate_scale);
        }
    }
    if (all)
        decision->rivals = rivals_first(items, count, costs, 1 / total / RIVAL_CHANCE);
    return logf(costs[0] * total);
}

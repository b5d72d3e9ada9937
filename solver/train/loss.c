#include "train/loss.h"

#include <math.h>

#include "base/hash.h"
#include "search/eval/pn_init.h"
#include "train/tuning.h"

/* Most children are out of the question, so only one lesson in a period looks at them again. */
enum { REVIEW_PERIOD = 5 };
static const float RIVAL_CHANCE = 0.005F;

/* A fact that only excludes nimbers is best fitted by a nimber so rare that no fact ever excludes
 * it. So each pair of outputs gets only so much credit for such a fact, and a share of SMOOTH is
 * aimed at how often each output is the right one, roughly. */
static const float CREDIT[GUESSES / 2] = {1, 0.9F, 0.4F, 0.16F};
static const float PRIOR[GUESSES] = {0.5F, 0.2F, 0.12F, 0.12F, 0.03F, 0.02F, 0.005F, 0.005F};

/* Sets the chance of each output. Without a floor, a fact that is thought impossible would make
 * training diverge. */
static void soften(const float *outputs, float chances[GUESSES]) {
    float most = outputs[0];
    for (unsigned k = 1; k < GUESSES; k++)
        most = outputs[k] > most ? outputs[k] : most;
    float total = 0;
    for (unsigned k = 0; k < GUESSES; k++)
        total += chances[k] = expf(outputs[k] - most < -20 ? -20 : outputs[k] - most);
    for (unsigned k = 0; k < GUESSES; k++)
        chances[k] /= total;
}

/* The loss is minus the log of the chance of the nimbers that the fact allows. Sets its gradient.
 */
static float judge_fact(const Sample *sample, const float *chances, float *gradient) {
    float allowed[GUESSES];
    float total = 0;
    float prior = 0;
    float chance = 0;
    for (unsigned k = 0; k < GUESSES; k++) {
        bool open = fact_outcome(sample->fact, k ^ (unsigned)sample->parity) != OUTCOME_WIN;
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
    soften(model_run(learner->model, sample, learner->samples->rows), chances);
    float cross_entropy = judge_fact(sample, chances, gradient);
    if (worth_a_step(learner, gradient))
        model_correct(learner->model, sample, learner->samples->rows, gradient, learner->pace);
    return cross_entropy;
}

/* A land of a child, at the heap where the child would be a loss. */
typedef struct {
    const Sample *sample;
    float chances[GUESSES], logits[GUESSES];
    unsigned output;
    float cost;
} Bid;

static unsigned likely_output(const Bid *bid) {
    unsigned best = 0;
    for (unsigned k = 1; k < GUESSES; k++)
        best = bid->chances[k] > bid->chances[best] ? k : best;
    return bid->sample->fact.exact ? bid->sample->fact.nimber ^ (unsigned)bid->sample->parity
                                   : best;
}

/* What proving a child a loss would cost, as the search reckons it: each of the smaller lands at
 * its nimber, and the largest at the heap that is left. */
static float price_child(Learner *learner, const Item *items, Bid *bids) {
    Bid *largest = bids;
    unsigned heap = items->heap;
    for (unsigned i = 0; i < items->lands; i++) {
        Bid *bid = &bids[i];
        bid->sample = &learner->samples->samples[items[i].example];
        const float *outputs = model_run(learner->model, bid->sample, learner->samples->rows);
        soften(outputs, bid->chances);
        memcpy(bid->logits, outputs + GUESSES, sizeof bid->logits);
        bid->output = likely_output(bid);
        heap ^= bid->output ^ (unsigned)bid->sample->parity;
        largest = bid->sample->size > largest->sample->size ? bid : largest;
    }
    largest->output ^= heap;
    float total = 0;
    for (Bid *bid = bids; bid < bids + items->lands; bid++) {
        float chance = bid->output < GUESSES ? bid->chances[bid->output] : 0;
        bid->output = bid->output < GUESSES ? bid->output : GUESSES - 1;
        float choice = fminf(fmaxf(bid->logits[bid->output] - POLICY_BASELINE, -20), 20);
        float size = fminf(bid->sample->size, SIZE_LOG_MAX);
        total += bid->cost = exp2f(size - choice * (float)M_LOG2E) / (chance + CHANCE_FLOOR);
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
    bool all = !decision->rivals || hash_next(&learner->seed) % REVIEW_PERIOD == 0;
    size_t count = all ? decision->count : decision->rivals;
    Bid bids[DECISION_LANDS_MAX];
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
        total += 1 / (costs[i] = price_child(learner, items + i, bids + i));
    for (size_t i = 0; i < count; i += items[i].lands) {
        float chance = 1 / costs[i] / total;
        for (const Bid *bid = bids + i; bid < bids + i + items[i].lands; bid++) {
            float gradient[NET_OUTPUTS] = {0};
            /* Facts matter most where they make a child look better than it is. */
            (void)judge_fact(bid->sample, bid->chances, gradient);
            for (unsigned k = 0; k < GUESSES; k++)
                gradient[k] *= i ? chance : CHOSEN_FACT;
            float *choice = &gradient[GUESSES + bid->output];
            *choice = (chance - (i ? 0.0F : 1.0F)) * bid->cost / costs[i];
            *choice += i ? 0 : CHOICE_PULL * (bid->logits[bid->output] - POLICY_BASELINE);
            if (!worth_a_step(learner, gradient))
                continue;
            (void)model_run(learner->model, bid->sample, learner->samples->rows);
            model_correct(learner->model, bid->sample, learner->samples->rows, gradient,
                          learner->pace);
        }
    }
    if (all)
        decision->rivals = rivals_first(items, count, costs, 1 / total / RIVAL_CHANCE);
    return logf(costs[0] * total);
}

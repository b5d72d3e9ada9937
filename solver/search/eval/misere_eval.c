#include "search/eval/misere_eval.h"

#include <math.h>
#include <stdlib.h>

#include "search/eval/misere_features.h"
#include "search/eval/online_net.h"
#include "search/eval/shadow.h"

/* A sum's size is SUM_SCALE x moves^SUM_MOVES_POWER x lives^SUM_LIVES_POWER. The scale makes the
 * work already spent on a couple count for little: misere play does better to persist. */
static const float SUM_MOVES_POWER = 0.9F;
static const float SUM_LIVES_POWER = 0.8F;
static const float SUM_SCALE = 100.0F;

/* The sums that are much like a key: with six fewer untouched spots in one region, with its lands
 * alone, and with a heap of two in place of its trees. */
enum { KIN_SHADOW, KIN_BARE, KIN_TWO, KIN_COUNT };

/* Where things stand among the pupil's signals. */
enum {
    SIGNAL_NORMAL = 0,
    SIGNAL_NORMAL_LOG = SIGNAL_NORMAL + LOOK_NIMBERS,
    SIGNAL_KIN = SIGNAL_NORMAL_LOG + LOOK_NIMBERS,
    SIGNAL_LANDS = SIGNAL_KIN + 4 * KIN_COUNT,
    SIGNAL_TREES,
    SIGNAL_LIVES,
    SIGNAL_MOVES,
};

_Static_assert(SIGNAL_MOVES + 1 == ONLINE_NET_SIGNALS, "every signal has its place");
_Static_assert((int)GUESSES == (int)ONLINE_NET_CLASSES, "a class is a value XOR a parity");

struct MisereEval {
    const Tt *table;
    bool shadows;
    FeatureCache looks;
    OnlineNet *net; /* NULL: every value is as likely as the next */
};

MisereEval *misere_eval_create(const SearchSetup *setup, const Tt *table, Misere *misere,
                               size_t memory) {
    MisereEval *eval = alloc_zeroed(1, sizeof *eval);
    eval->table = table;
    eval->shadows = !(setup->without & TECHNIQUE_SHADOW);
    eval->looks =
        feature_cache_create(setup->weights ? setup->weights : weights_builtin(),
                             misere_skeletons(misere), misere_rct_cache(misere), memory / 2);
    eval->net = setup->without & TECHNIQUE_NET ? NULL : online_net_create(memory / 2);
    return eval;
}

void misere_eval_destroy(MisereEval *eval) {
    if (eval->net)
        online_net_destroy(eval->net);
    feature_cache_destroy(&eval->looks);
    free(eval);
}

/* All that is seen of a key. Most values follow the parity of the lives, so the pupil's classes are
 * values XOR `parity`. */
typedef struct {
    NetInput input;
    unsigned parity, land_parity, lives;
    float moves;
    size_t lands_size;  /* of the key's bytes before its trees */
    size_t large_count; /* the place of a count above the shadow's period, or 0 */
} View;

static void add_look(View *view, const SummandFeatures *look) {
    NetInput *input = &view->input;
    unsigned first = input->groups ? input->ends[input->groups - 1] : 0;
    if (input->groups + look->groups <= ONLINE_NET_GROUPS &&
        first + LOOK_FEATURES <= ONLINE_NET_FEATURES) {
        memcpy(input->features + first, look->features, sizeof look->features);
        for (unsigned g = 0; g < look->groups; g++)
            input->ends[input->groups++] = (uint16_t)(first + look->ends[g]);
    }
    float normal[LOOK_NIMBERS] = {0};
    for (unsigned a = 0; a < LOOK_NIMBERS; a++) {
        for (unsigned b = 0; b < LOOK_NIMBERS; b++)
            normal[a] += input->signals[SIGNAL_NORMAL + (a ^ b)] * look->normal[b];
    }
    memcpy(input->signals + SIGNAL_NORMAL, normal, sizeof normal);
    view->parity ^= look->parity;
    view->lives += look->lives;
    view->moves += look->moves;
}

static void show_fact(View *view, unsigned kin, Fact fact, unsigned parity) {
    float *signals = view->input.signals + SIGNAL_KIN + 4 * kin;
    for (unsigned k = 0; k < 2; k++) {
        signals[k] = fact_outcome(fact, k ^ parity) == OUTCOME_WIN;
        signals[2 + k] = fact_outcome(fact, k ^ parity) == OUTCOME_LOSS;
    }
}

static Fact fact_of(const MisereEval *eval, Key key) {
    TtKey tt_key = tt_key_of(key);
    return tt_get(eval->table, &tt_key, tt_key_hash(&tt_key));
}

/* A key is never its own kin: the pupil would learn to expect what is known only afterwards. */
static void show_kin(const MisereEval *eval, Key key, View *view) {
    static const uint8_t TWO[] = {1, 3};
    uint8_t bytes[KEY_SIZE_MAX + sizeof TWO];
    memcpy(bytes, key.bytes, key.size);
    if (view->large_count && eval->shadows) {
        bytes[view->large_count] -= SHADOW_PERIOD;
        show_fact(view, KIN_SHADOW, fact_of(eval, (Key){bytes, key.size}), view->parity);
        bytes[view->large_count] += SHADOW_PERIOD;
    }
    memcpy(bytes + view->lands_size, TWO, sizeof TWO);
    for (unsigned kin = KIN_BARE; kin <= KIN_TWO && view->lands_size; kin++) {
        Key other = {bytes, view->lands_size + (kin == KIN_TWO ? sizeof TWO : 0)};
        if (!key_equal(other, key))
            show_fact(view, kin, fact_of(eval, other), view->land_parity);
    }
}

static void view_key(MisereEval *eval, Key key, View *view) {
    float *signals = memset(view->input.signals, 0, sizeof view->input.signals);
    signals[SIGNAL_NORMAL] = 1;
    view->input.groups = view->parity = view->land_parity = view->lives = 0;
    view->lands_size = view->large_count = 0;
    view->moves = 0;
    Key rest = key;
    for (Summand summand; summands_take(&rest, &summand);) {
        add_look(view, feature_cache_at(&eval->looks, &summand));
        signals[summand.lives ? SIGNAL_LANDS : SIGNAL_TREES] += 0.3F;
        view->land_parity ^= summand.lives & 1;
        view->lands_size += summand.lives ? summand.key.size : 0;
        for (size_t end = key.size - rest.size, i = end - summand.slots; i < end; i++) {
            if (!view->large_count && key.bytes[i] > SHADOW_PERIOD)
                view->large_count = i;
        }
    }
    signals[SIGNAL_LIVES] = logf(1 + (float)view->lives) - 2.5F;
    signals[SIGNAL_MOVES] = (logf(1 + view->moves) - 3) / 2;
    for (unsigned k = 0; k < LOOK_NIMBERS; k++)
        signals[SIGNAL_NORMAL_LOG + k] = logf(signals[SIGNAL_NORMAL + k] + 0.003F) / 5;
    show_kin(eval, key, view);
}

Estimate misere_eval_estimate(MisereEval *eval, Key key) {
    View view;
    view_key(eval, key, &view);
    float chances[ONLINE_NET_CLASSES];
    for (unsigned k = 0; k < ONLINE_NET_CLASSES; k++)
        chances[k] = 1.0F / ONLINE_NET_CLASSES;
    if (eval->net)
        online_net_guess(eval->net, &view.input, chances);
    /* Taken at its word, the pupil leads to large sums for small gains in chance. */
    float total = 0;
    for (unsigned k = 0; k < ONLINE_NET_CLASSES; k++)
        total += chances[k] = sqrtf(chances[k]);
    Estimate estimate = {.size = SUM_SCALE * powf(view.moves + 1, SUM_MOVES_POWER) *
                                 powf((float)view.lives + 1, SUM_LIVES_POWER)};
    for (unsigned k = 0; k < GUESSES; k++)
        estimate.chance[k] = (uint16_t)(1 + chances[k ^ view.parity] / total * (CHANCE_SURE - 2));
    return estimate;
}

void misere_eval_note(MisereEval *eval, Key key, Fact fact) {
    if (!eval->net)
        return;
    View view;
    view_key(eval, key, &view);
    unsigned possible = 0;
    for (unsigned k = 0; k < ONLINE_NET_CLASSES; k++)
        possible |= (unsigned)(fact_outcome(fact, k ^ view.parity) != OUTCOME_WIN) << k;
    if (possible)
        online_net_learn(eval->net, &view.input, possible);
}

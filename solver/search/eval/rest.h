/* The net sees a misere sum as the regions of its lands, and one more group for the rest beside the
 * largest land. Most sums play much as in normal
 * play. So the net is asked for the sum's value XOR its nimber there, which is known for trees, and
 * for lands is guessed by that rule set's net. It is also told how sure that guess is. */
#ifndef SPROUTS_SEARCH_EVAL_REST_H
#define SPROUTS_SEARCH_EVAL_REST_H

#include "game/misere/rct_cache.h"
#include "search/eval/pool.h"
#include "search/eval/shadow.h"
#include "search/eval/weights.h"

/* `land` is empty if the sum has only trees. `rest` lies in the key or in `bytes`. */
typedef struct {
    Key land, rest;
    uint8_t bytes[KEY_SIZE_MAX];
} SplitSum;

void rest_split(Key sum, LandPlace largest, SplitSum *split);

enum { REST_FEATURES_MAX = 32 };

typedef struct {
    unsigned nimber;   /* below GUESSES */
    unsigned kind;     /* empty, with a summand whose nimber is 2 or more, or neither */
    SizeFeatures size; /* its moves, and the fields that are about the rest */
    Vector lands;      /* the sum of their pooled vectors */
    unsigned count;
    uint32_t hashes[REST_FEATURES_MAX];
} RestFeatures;

typedef struct RestReader RestReader;

/* It borrows the trees, the weights, which may be NULL for the built-in ones, and the net of the
 * misere rule set, without which it pools no vectors. */
RestReader *rest_reader_create(Rules rules, const Weights *weights, const Net *net, RctCache *trees,
                               size_t memory);

/* Accepts NULL. */
void rest_reader_destroy(RestReader *reader);

void rest_features(RestReader *reader, Key rest, RestFeatures *features);

enum { GUESS_FEATURES = 4 };

/* What normal play's net makes of a land. */
typedef struct {
    uint8_t nimber;
    uint8_t runner_up;      /* XOR `nimber` */
    uint8_t margin, policy; /* between their logits, and of the nimber's policy logit, in steps */
} NormalGuess;

typedef struct {
    _Alignas(64) uint64_t hash; /* of the land */
    ShadowNames shadow;         /* of its counts */
    SizeFeatures size;
    NormalGuess guess;
    Vector vector;
} LandView;

/* Valid until the reader's next use. The empty key has a view of zeros. */
const LandView *rest_view(RestReader *reader, Key land);
void rest_prefetch(const RestReader *reader, Key land);

/* The features of the guess at a sum's largest land, which join those of that land's rest. */
void rest_guess_features(NormalGuess guess, unsigned lives, unsigned rest_kind,
                         uint32_t hashes[GUESS_FEATURES]);

void rest_add_size(const SizeFeatures *rest, SizeFeatures *size);

#endif

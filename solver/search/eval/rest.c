#include "search/eval/rest.h"

#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/hash.h"

enum {
    LANDS_CACHED = 1 << 16,
    STEPS = 8,
    HEAP_OF_TWO = 2,
    SUMMAND_FEATURES = 3,
    WHOLE_FEATURES = 4
};

/* Each kind of feature hashes apart from the others, and from those of features.c. */
enum {
    TREE = 32,
    GENUS,
    TREE_SIZE,
    LAND,
    LAND_KIND,
    LAND_SIZE,
    WHOLE,
    GENERA,
    TALLY,
    LIVES,
    GUESS
};

typedef struct {
    uint64_t hash;
    NormalGuess guess;
    float moves;
} Guessed;

struct RestReader {
    RctCache *trees;
    Skeletons skeletons;
    Pooler pooler;
    Guessed guessed[LANDS_CACHED];
};

void rest_split(Key sum, SplitSum *split) {
    split->land = (Summand){.key = {sum.bytes, 0}};
    Key left = sum;
    /* Lands come before trees. */
    for (Summand summand;
         left.size && left.bytes[0] > CODE_NODES_MAX && summands_take(&left, &summand);) {
        if (summand.lives > split->land.lives)
            split->land = summand;
    }
    Key land = split->land.key;
    size_t before = (size_t)(land.bytes - sum.bytes);
    split->rest = (Key){sum.bytes + land.size, sum.size - land.size};
    if (!before)
        return;
    memcpy(split->bytes, sum.bytes, before);
    memcpy(split->bytes + before, land.bytes + land.size, split->rest.size - before);
    split->rest.bytes = split->bytes;
}

RestReader *rest_reader_create(Rules rules, const Weights *weights, RctCache *trees,
                               size_t memory) {
    RestReader *reader = alloc_zeroed(1, sizeof *reader);
    reader->trees = trees;
    reader->skeletons = skeletons_create(memory);
    reader->pooler.net = weights_net_or_builtin(
        weights, rules_black_white(rules) ? RULES_BLACK_WHITE : RULES_NORMAL);
    reader->pooler.kernel = net_kernel(0);
    reader->pooler.skeletons = &reader->skeletons;
    return reader;
}

void rest_reader_destroy(RestReader *reader) {
    if (reader)
        skeletons_destroy(&reader->skeletons);
    free(reader);
}

static unsigned at_most(size_t value, unsigned limit) {
    return value < limit ? (unsigned)value : limit;
}

static void add(RestFeatures *features, unsigned kind, uint64_t value) {
    features->hashes[features->count++] = (uint32_t)(hash_pair(kind, value) >> 32);
}

/* These two add a summand, and return a rough class of it. */
static uint64_t add_tree(RestReader *reader, Key code, RestFeatures *features) {
    RctPool *pool = &reader->trees->pool;
    RctId tree = rct_cache_tree(reader->trees, code);
    RctNode node = pool->nodes[tree];
    /* Its genus (Berlekamp, Conway and Guy), to two terms. */
    RctId beside_two = rct_sum(pool, tree, rct_heap(pool, HEAP_OF_TWO));
    uint64_t genus =
        (uint64_t)node.nimber << 16 | (uint64_t)node.value << 8 | pool->nodes[beside_two].value;
    add(features, TREE, node.shape);
    add(features, GENUS, genus);
    add(features, TREE_SIZE, genus << 8 | node.height);
    features->nimber ^= node.nimber;
    features->size.moves += (float)rct_options(pool, tree).count;
    features->size.other_lives += node.height;
    features->size.trees++;
    return genus;
}

static const Guessed *guess_land(RestReader *reader, Key land) {
    uint64_t hash = XXH3_64bits(land.bytes, land.size) | 1;
    Guessed *guessed = &reader->guessed[(hash >> 8) % LANDS_CACHED];
    if (guessed->hash == hash)
        return guessed;
    Pooled pooled;
    int16_t outputs[NET_OUTPUTS] = {0};
    pool_land(&reader->pooler, land, NULL, &pooled);
    if (reader->pooler.net)
        reader->pooler.kernel->finish(reader->pooler.net, &pooled.vector, outputs);
    unsigned best = 0;
    for (unsigned k = 1; k < GUESSES; k++)
        best = outputs[k] > outputs[best] ? k : best;
    unsigned second = !best;
    for (unsigned k = 1; k < GUESSES; k++)
        second = k != best && outputs[k] > outputs[second] ? k : second;
    int policy = outputs[GUESSES + best] / NET_UNIT + STEPS;
    NormalGuess guess = {
        (uint8_t)(best ^ (pooled.size.lives & 1)), (uint8_t)(best ^ second),
        (uint8_t)at_most((size_t)(outputs[best] - outputs[second]) * 3 / 2 / NET_UNIT, STEPS),
        (uint8_t)(policy < 0 ? 0 : at_most((size_t)policy, STEPS + 2))};
    *guessed = (Guessed){hash, guess, pooled.size.moves};
    return guessed;
}

NormalGuess rest_guess(RestReader *reader, Key land) {
    return guess_land(reader, land)->guess;
}

void rest_guess_features(NormalGuess guess, unsigned lives, unsigned rest_kind,
                         uint32_t hashes[GUESS_FEATURES]) {
    unsigned values[GUESS_FEATURES] = {guess.margin * 8U + guess.runner_up, guess.policy,
                                       guess.margin / 2U * 16 + (guess.nimber ^ (lives & 1)),
                                       guess.nimber * 16U + at_most(lives / 4, 12)};
    for (unsigned i = 0; i < GUESS_FEATURES; i++)
        hashes[i] = (uint32_t)(hash_pair(GUESS + i, values[i] * 4 + rest_kind) >> 32);
}

static uint64_t add_land(RestReader *reader, const Summand *land, RestFeatures *features) {
    const Guessed *guessed = guess_land(reader, land->key);
    unsigned nimber = guessed->guess.nimber;
    add(features, LAND, guessed->hash);
    add(features, LAND_KIND,
        (guessed->guess.margin * 8U + guessed->guess.runner_up) * 2 + (nimber > 1));
    add(features, LAND_SIZE, nimber << 8 | at_most(land->lives / 3, 12));
    features->nimber ^= nimber;
    features->size.moves += guessed->moves;
    features->size.other_lives += land->lives;
    features->size.other_lands++;
    return (uint64_t)1 << 32 | nimber;
}

void rest_features(RestReader *reader, Key rest, RestFeatures *features) {
    *features = (RestFeatures){0};
    uint64_t whole = XXH3_64bits(rest.bytes, rest.size);
    uint64_t genera = 0;
    unsigned firm = 0; /* the summands whose nimbers are 2 or more */
    for (Summand summand; summands_take(&rest, &summand);) {
        unsigned before = features->nimber;
        features->count =
            at_most(features->count, REST_FEATURES_MAX - WHOLE_FEATURES - SUMMAND_FEATURES);
        genera += hash_pair(summand.lives ? add_land(reader, &summand, features)
                                          : add_tree(reader, summand.key, features),
                            0);
        firm += (features->nimber ^ before) > 1;
    }
    features->nimber %= GUESSES;
    features->kind = firm ? 2 : genera != 0;
    const SizeFeatures *size = &features->size;
    add(features, WHOLE, whole);
    add(features, GENERA, genera);
    add(features, TALLY,
        at_most(size->other_lands, 3) << 12 | at_most(size->trees, 4) << 8 | at_most(firm, 3) << 4 |
            features->nimber);
    add(features, LIVES, at_most(size->other_lives, 40));
}

void rest_add_size(const SizeFeatures *rest, SizeFeatures *size) {
    size->moves += rest->moves;
    size->other_lands = rest->other_lands;
    size->trees = rest->trees;
    size->other_lives = rest->other_lives;
}

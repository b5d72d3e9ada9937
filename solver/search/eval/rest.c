#include "search/eval/rest.h"

#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/hash.h"

enum { VIEWS_MAX = 1 << 18, STEPS = 8, HEAP_OF_TWO = 2, SUMMAND_FEATURES = 3, WHOLE_FEATURES = 4 };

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

struct RestReader {
    RctCache *trees;
    Skeletons skeletons;
    Pooler pooler; /* for the net of normal play, and then that of misere play */
    LandView *views;
    size_t view_count; /* a power of two */
};

void rest_split(Key sum, LandPlace largest, SplitSum *split) {
    size_t end = (size_t)largest.at + largest.size;
    split->land = (Key){sum.bytes + largest.at, largest.size};
    split->rest = (Key){largest.at ? sum.bytes : sum.bytes + end, sum.size - largest.size};
    if (!largest.at || end == sum.size)
        return;
    memcpy(split->bytes, sum.bytes, largest.at);
    memcpy(split->bytes + largest.at, sum.bytes + end, sum.size - end);
    split->rest.bytes = split->bytes;
}

RestReader *rest_reader_create(Rules rules, const Weights *weights, const Net *net, RctCache *trees,
                               size_t memory) {
    RestReader *reader = alloc_zeroed(1, sizeof *reader);
    reader->trees = trees;
    reader->view_count = VIEWS_MAX;
    while (reader->view_count > 1 && reader->view_count * sizeof(LandView) > memory / 2)
        reader->view_count /= 2;
    reader->views = alloc_map(reader->view_count * sizeof(LandView));
    reader->skeletons = skeletons_create(memory - reader->view_count * sizeof(LandView));
    Pooler *pooler = &reader->pooler;
    pooler->nets[0] = weights_net_or_builtin(weights, rules_black_white(rules) ? RULES_BLACK_WHITE
                                                                               : RULES_NORMAL);
    pooler->nets[1] = net;
    pooler->count = !pooler->nets[0] ? 0 : net ? 2 : 1;
    pooler->kernel = net_kernel(0);
    pooler->skeletons = &reader->skeletons;
    return reader;
}

void rest_reader_destroy(RestReader *reader) {
    if (!reader)
        return;
    skeletons_destroy(&reader->skeletons);
    alloc_unmap(reader->views, reader->view_count * sizeof(LandView));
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

static NormalGuess guess_of(const Pooler *pooler, const Vector *vector, unsigned lives) {
    int16_t outputs[NET_OUTPUTS] = {0};
    if (pooler->count)
        pooler->kernel->finish(pooler->nets[0], vector, outputs);
    unsigned best = 0;
    for (unsigned k = 1; k < GUESSES; k++)
        best = outputs[k] > outputs[best] ? k : best;
    unsigned second = !best;
    for (unsigned k = 1; k < GUESSES; k++)
        second = k != best && outputs[k] > outputs[second] ? k : second;
    int policy = outputs[HEAD_POLICY + best] / NET_UNIT + STEPS;
    return (NormalGuess){
        (uint8_t)(best ^ (lives & 1)), (uint8_t)(best ^ second),
        (uint8_t)at_most((size_t)(outputs[best] - outputs[second]) * 3 / 2 / NET_UNIT, STEPS),
        (uint8_t)(policy < 0 ? 0 : at_most((size_t)policy, STEPS + 2))};
}

static LandView *place_of(const RestReader *reader, uint64_t hash) {
    return &reader->views[hash >> 8 & (reader->view_count - 1)];
}

const LandView *rest_view(RestReader *reader, Key land) {
    static const LandView NO_LAND;
    if (!land.size)
        return &NO_LAND;
    uint64_t hash = XXH3_64bits(land.bytes, land.size) | 1;
    LandView *view = place_of(reader, hash);
    if (view->hash == hash)
        return view;
    Vector vectors[POOL_NETS_MAX] = {0};
    pool_land(&reader->pooler, land, NULL, &view->size, vectors);
    view->hash = hash;
    view->shadow = shadow_of_counts(land, view->size.slots);
    view->guess = guess_of(&reader->pooler, &vectors[0], view->size.lives);
    view->vector = vectors[1];
    return view;
}

void rest_prefetch(const RestReader *reader, Key land) {
    const LandView *view = place_of(reader, XXH3_64bits(land.bytes, land.size));
    for (size_t at = 0; at < sizeof *view; at += 64)
        __builtin_prefetch((const uint8_t *)view + at);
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
    const LandView *view = rest_view(reader, land->key);
    unsigned nimber = view->guess.nimber;
    add(features, LAND, view->hash);
    add(features, LAND_KIND, (view->guess.margin * 8U + view->guess.runner_up) * 2 + (nimber > 1));
    add(features, LAND_SIZE, nimber << 8 | at_most(land->lives / 3, 12));
    features->nimber ^= nimber;
    features->size.moves += view->size.moves;
    vector_add(&features->lands, &view->vector);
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

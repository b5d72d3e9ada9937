#include "game/misere/summands.h"

#include <stdio.h>

#include "game/position/notation.h"
#include "game/position/pack.h"

/* Where a node's row starts, in bits from the start of the code. */
static unsigned row_of(unsigned node) {
    return 8 + node * (node - 1);
}

static size_t code_size(unsigned nodes) {
    return (row_of(nodes + 1) + 7) / 8;
}

static bool has_bit(Key code, unsigned bit) {
    return code.bytes[bit / 8] >> bit % 8 & 1;
}

static void measure_land(Key key, Summand *summand) {
    static const uint8_t LIVES[16] = {
        [SYMBOL_ONE] = 2, [SYMBOL_TWO] = 1, [SYMBOL_OPEN] = 1, [SYMBOL_PIVOT] = 1};
    size_t half = 0;
    size_t slots = 0;
    for (; half / 2 < key.size; half++) {
        unsigned symbol = (unsigned)key.bytes[half / 2] >> (half % 2 ? 0 : 4) & 15U;
        if (symbol == SYMBOL_END)
            break;
        summand->lives += LIVES[symbol];
        slots += symbol == SYMBOL_SLOT;
        half += symbol == SYMBOL_FAR ? 3 : 0;
    }
    summand->key.size = half / 2 + 1 + slots;
    for (size_t i = half / 2 + 1; i < summand->key.size && i < key.size; i++)
        summand->lives += 3U * key.bytes[i];
}

bool summands_take(Key *rest, Summand *summand) {
    if (!rest->size || rest->bytes[0] == SUMMANDS_NONE)
        return false;
    *summand = (Summand){.key = {rest->bytes, code_size(rest->bytes[0])}};
    if (rest->bytes[0] > CODE_NODES_MAX)
        measure_land(*rest, summand);
    if (summand->key.size > rest->size)
        return false;
    *rest = (Key){rest->bytes + summand->key.size, rest->size - summand->key.size};
    return true;
}

LandPlace summands_largest(Key sum) {
    LandPlace largest = {0};
    unsigned most = 0;
    Key left = sum;
    /* Lands come before trees. */
    for (Summand summand;
         left.size && left.bytes[0] > CODE_NODES_MAX && summands_take(&left, &summand);) {
        if (summand.lives > most) {
            most = summand.lives;
            largest =
                (LandPlace){(uint16_t)(summand.key.bytes - sum.bytes), (uint16_t)summand.key.size};
        }
    }
    return largest;
}

typedef struct {
    const RctPool *pool;
    RctId nodes[CODE_NODES_MAX + 1];
    unsigned count, limit;
} Listing;

/* The number of a tree's node; past the count if it has none yet. */
static unsigned node_of(const Listing *listing, RctId tree) {
    unsigned node = 0;
    while (node <= listing->count && listing->nodes[node] != (tree & ~1U))
        node++;
    return node;
}

/* Lists a tree after its options, in an order that does not depend on the pool. */
static bool list_nodes(Listing *listing, RctId tree) {
    const RctNode *nodes = listing->pool->nodes;
    RctOptions options = rct_options(listing->pool, tree);
    for (;;) {
        RctId next = 0;
        for (size_t i = 0; i < options.count; i++) {
            RctId even = options.trees[i] & ~1U;
            if (node_of(listing, even) > listing->count &&
                (!next || nodes[even].shape < nodes[next].shape))
                next = even;
        }
        if (!next)
            break;
        if (!list_nodes(listing, next))
            return false;
    }
    if (listing->count == listing->limit)
        return false;
    listing->nodes[++listing->count] = tree;
    return true;
}

size_t summands_encode(const RctPool *pool, RctId tree, unsigned nodes,
                       uint8_t code[CODE_SIZE_MAX]) {
    Listing listing = {.pool = pool, .limit = nodes};
    if (tree && !list_nodes(&listing, tree))
        return 0;
    memset(code, 0, code_size(listing.count));
    code[0] = (uint8_t)listing.count;
    for (unsigned node = 1; node <= listing.count; node++) {
        RctOptions options = rct_options(pool, listing.nodes[node]);
        for (size_t i = 0; i < options.count; i++) {
            RctId option = options.trees[i];
            unsigned bit = row_of(node) + 2 * node_of(&listing, option) + (option & 1);
            code[bit / 8] |= (uint8_t)(1U << bit % 8);
        }
    }
    return code_size(listing.count);
}

RctId summands_decode(RctPool *pool, Key code) {
    RctId nodes[CODE_NODES_MAX + 1] = {0};
    for (unsigned node = 1; node <= code.bytes[0]; node++) {
        size_t depth = pool->depth;
        for (unsigned bit = 0; bit < 2 * node; bit++) {
            if (has_bit(code, row_of(node) + bit))
                rct_push(pool, nodes[bit / 2] ^ (bit & 1));
        }
        nodes[node] = rct_reduce(pool, depth);
    }
    return nodes[code.bytes[0]];
}

typedef struct {
    char *text;
    size_t length, capacity;
} Text;

static void append(Text *text, const char *more) {
    while (*more && text->length + 1 < text->capacity)
        text->text[text->length++] = *more++;
    text->text[text->length] = '\0';
}

static void write_tree(Text *text, const RctPool *pool, RctId tree) {
    RctOptions options = rct_options(pool, tree);
    /* Only a heap has a nimber as great as its height. */
    if (pool->nodes[tree].nimber == pool->nodes[tree].height) {
        char heap[8];
        (void)snprintf(heap, sizeof heap, "*%u", pool->nodes[tree].nimber);
        append(text, heap);
        return;
    }
    for (size_t i = 0; i < options.count && text->length + 1 < text->capacity; i++) {
        append(text, i ? "," : "{");
        write_tree(text, pool, options.trees[i]);
    }
    append(text, "}");
}

size_t summands_write(Key key, char *text, size_t capacity) {
    Text out = {.capacity = capacity};
    out.text = text;
    if (key.size == 1 && key.bytes[0] == SUMMANDS_NONE) {
        append(&out, "!");
        return out.length;
    }
    RctPool pool = rct_pool_create();
    bool sound = true;
    for (Summand summand; sound && summands_take(&key, &summand);) {
        char written[NOTATION_LAND_SIZE];
        Land land;
        append(&out, out.length ? "+" : "");
        if (summand.key.bytes[0] <= CODE_NODES_MAX) {
            write_tree(&out, &pool, summands_decode(&pool, summand.key));
            continue;
        }
        sound = key_to_land(summand.key, &land) && notation_write_land(&land, written);
        append(&out, sound ? written : "");
    }
    rct_pool_destroy(&pool);
    return sound && !key.size ? out.length : 0;
}

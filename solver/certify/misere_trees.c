#include "certify/misere_trees.h"

#include <stdlib.h>

#include "game/position/notation.h"

enum { MOVEGEN_MEMORY = 1 << 20, LANDS_A_POLL = 64 };

TreeLines tree_lines_create(Proof *proof, FILE *out) {
    Rules rules = proof->setup->rules;
    return (TreeLines){.proof = proof,
                       .rct_cache = rct_cache_create(rules),
                       .movegen = movegen_create(rules, MOVEGEN_MEMORY),
                       .simplifier = simplifier_create(rules),
                       .out = out};
}

void tree_lines_destroy(TreeLines *lines) {
    rct_cache_destroy(&lines->rct_cache);
    movegen_destroy(lines->movegen);
    simplifier_destroy(lines->simplifier);
    dictionary_free(&lines->lands);
    dictionary_free(&lines->sums);
    free(lines->places.at);
}

void tree_lines_add(TreeLines *lines, Key land) {
    if (!dictionary_find(&lines->lands, land.bytes, land.size))
        numbers_add(&lines->places, dictionary_add(&lines->lands, land.bytes, land.size, 0));
}

/* Even trees other than the empty one, in rising order. */
typedef struct {
    RctId trees[MOVE_LANDS_MAX];
    size_t count;
} Trees;

static void add_tree(Trees *sum, RctId tree) {
    if (tree < 2)
        return;
    size_t at = sum->count++;
    for (; at && sum->trees[at - 1] > tree; at--)
        sum->trees[at] = sum->trees[at - 1];
    sum->trees[at] = tree & ~1U;
}

/* Writes the line of a sum of two trees or more, after those of its children. */
static void write_sum(TreeLines *lines, const Trees *sum) {
    if (sum->count < 2 || dictionary_find(&lines->sums, sum->trees, sum->count * sizeof(RctId)))
        return;
    RctPool *pool = &lines->rct_cache.pool;
    RctId whole = 0;
    for (size_t moved = 0; moved < sum->count; moved++) {
        whole = rct_sum(pool, whole, sum->trees[moved]);
        for (size_t o = 0; o < rct_options(pool, sum->trees[moved]).count; o++) {
            Trees child = {.count = 0};
            for (size_t i = 0; i < sum->count; i++)
                add_tree(&child,
                         i == moved ? rct_options(pool, sum->trees[i]).trees[o] : sum->trees[i]);
            write_sum(lines, &child);
        }
    }
    dictionary_add(&lines->sums, sum->trees, sum->count * sizeof(RctId), whole);
    for (size_t i = 0; i < sum->count; i++)
        (void)fprintf(lines->out, "%st%u", i ? "+" : "same ", sum->trees[i]);
    (void)fprintf(lines->out, " t%u\n", whole);
}

static bool take_child(void *context, const MoveResult *result, unsigned odd) {
    (void)odd;
    TreeLines *lines = context;
    Trees sum = {.count = 0};
    for (size_t i = 0; i < result->count; i++) {
        tree_lines_add(lines, result->lands[i]);
        add_tree(&sum, rct_cache_tree(&lines->rct_cache, result->lands[i]));
    }
    write_sum(lines, &sum);
    return true;
}

static void write_trees(const RctPool *pool, FILE *out) {
    for (RctId tree = 2; tree < pool->count; tree += 2) {
        RctOptions options = rct_options(pool, tree);
        (void)fprintf(out, "tree t%u %u", tree, pool->nodes[tree].value);
        for (size_t i = 0; i < options.count; i++)
            (void)fprintf(out, " t%u", options.trees[i]);
        (void)fputc('\n', out);
    }
}

static bool goes_on(const TreeLines *lines) {
    size_t bytes = rct_pool_bytes(&lines->rct_cache.pool) +
                   dictionary_bytes(&lines->rct_cache.trees) + dictionary_bytes(&lines->lands) +
                   dictionary_bytes(&lines->sums);
    return proof_has_room(lines->proof, bytes) && proof_poll(lines->proof);
}

bool tree_lines_write(TreeLines *lines) {
    for (size_t i = 0; i < lines->places.count; i++) {
        if (i % LANDS_A_POLL == 0 && !goes_on(lines))
            return false;
        const Definition *entry = dictionary_at(&lines->lands, lines->places.at[i]);
        uint8_t bytes[KEY_SIZE_MAX];
        Key key = {memcpy(bytes, entry->string, entry->size), entry->size};
        Land land;
        char text[NOTATION_LAND_SIZE];
        (void)key_to_land(key, &land);
        notation_write_land(&land, text);
        (void)fprintf(lines->out, "same %s t%u\n", text, rct_cache_tree(&lines->rct_cache, key));
        (void)simplify_moves(lines->simplifier, lines->movegen, key, 0, take_child, lines);
    }
    write_trees(&lines->rct_cache.pool, lines->out);
    return true;
}

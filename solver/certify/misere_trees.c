#include "certify/misere_trees.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "game/movegen/movegen.h"
#include "game/position/notation.h"

enum { MOVER_MEMORY = 1 << 20 };

TreeLines tree_lines_create(Rules rules) {
    return (TreeLines){.rct_cache = rct_cache_create(rules),
                       .movegen = movegen_create(rules, MOVER_MEMORY)};
}

void tree_lines_destroy(TreeLines *lines) {
    rct_cache_destroy(&lines->rct_cache);
    movegen_destroy(lines->movegen);
    dictionary_free(&lines->lands);
    dictionary_free(&lines->sums);
    free(lines->places);
}

void tree_lines_add(TreeLines *lines, const Key *lands, size_t count) {
    for (const Key *land = lands; land < lands + count; land++) {
        if (!rct_cache_is_small(&lines->rct_cache, *land) ||
            dictionary_find(&lines->lands, land->bytes, land->size))
            continue;
        lines->places =
            alloc_reserve(lines->places, &lines->capacity, lines->count + 1, sizeof(uint32_t));
        lines->places[lines->count++] = dictionary_add(&lines->lands, land->bytes, land->size,
                                                       rct_cache_tree(&lines->rct_cache, *land));
    }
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

static bool take_child(void *context, const Move *move, const Key *lands, size_t count) {
    (void)move;
    TreeLines *lines = context;
    tree_lines_add(lines, lands, count);
    Trees sum = {.count = 0};
    for (size_t i = 0; i < count; i++)
        add_tree(&sum, rct_cache_tree(&lines->rct_cache, lands[i]));
    write_sum(lines, &sum);
    return true;
}

/* The grove has just the trees that were needed on the way to those of the lines. */
static void write_trees(const RctPool *pool, FILE *out) {
    for (RctId tree = 2; tree < pool->count; tree += 2) {
        RctOptions options = rct_options(pool, tree);
        (void)fprintf(out, "tree t%u %u", tree, pool->nodes[tree].value);
        for (size_t i = 0; i < options.count; i++)
            (void)fprintf(out, " t%u", options.trees[i]);
        (void)fputc('\n', out);
    }
}

void tree_lines_write(TreeLines *lines, FILE *out) {
    lines->out = out;
    for (size_t i = 0; i < lines->count; i++) {
        const Definition *entry = dictionary_at(&lines->lands, lines->places[i]);
        uint8_t bytes[KEY_SIZE_MAX];
        Key land = {memcpy(bytes, entry->string, entry->size), entry->size};
        char text[NOTATION_LAND_SIZE];
        notation_write_key(land, text);
        (void)fprintf(out, "same %s t%u\n", text, entry->value);
        (void)movegen_visit(lines->movegen, land, take_child, lines);
    }
    write_trees(&lines->rct_cache.pool, out);
}

#include "certify/misere_trees.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "game/mover.h"
#include "game/notation.h"

enum { MOVER_MEMORY = 1 << 20 };

TreeLines tree_lines_create(Rules rules) {
    return (TreeLines){.grove = grove_create(rules), .mover = mover_create(rules, MOVER_MEMORY)};
}

void tree_lines_destroy(TreeLines *lines) {
    grove_destroy(&lines->grove);
    mover_destroy(lines->mover);
    dictionary_free(&lines->lands);
    dictionary_free(&lines->sums);
    free(lines->places);
}

void tree_lines_add(TreeLines *lines, const Key *lands, size_t count) {
    for (const Key *land = lands; land < lands + count; land++) {
        if (!grove_is_small(&lines->grove, *land) ||
            dictionary_find(&lines->lands, land->bytes, land->size))
            continue;
        lines->places =
            alloc_reserve(lines->places, &lines->capacity, lines->count + 1, sizeof(uint32_t));
        lines->places[lines->count++] = dictionary_add(&lines->lands, land->bytes, land->size,
                                                       grove_tree(&lines->grove, *land));
    }
}

/* Even trees other than the empty one, in rising order. */
typedef struct {
    Tree trees[MOVE_LANDS_MAX];
    size_t count;
} Trees;

static void add_tree(Trees *sum, Tree tree) {
    if (tree < 2)
        return;
    size_t at = sum->count++;
    for (; at && sum->trees[at - 1] > tree; at--)
        sum->trees[at] = sum->trees[at - 1];
    sum->trees[at] = tree & ~1U;
}

/* Writes the line of a sum of two trees or more, after those of its children. */
static void write_sum(TreeLines *lines, const Trees *sum) {
    if (sum->count < 2 || dictionary_find(&lines->sums, sum->trees, sum->count * sizeof(Tree)))
        return;
    Forest *forest = &lines->grove.forest;
    Tree whole = 0;
    for (size_t moved = 0; moved < sum->count; moved++) {
        whole = forest_sum(forest, whole, sum->trees[moved]);
        for (size_t o = 0; o < forest_options(forest, sum->trees[moved]).count; o++) {
            Trees child = {.count = 0};
            for (size_t i = 0; i < sum->count; i++)
                add_tree(&child, i == moved ? forest_options(forest, sum->trees[i]).trees[o]
                                            : sum->trees[i]);
            write_sum(lines, &child);
        }
    }
    dictionary_add(&lines->sums, sum->trees, sum->count * sizeof(Tree), whole);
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
        add_tree(&sum, grove_tree(&lines->grove, lands[i]));
    write_sum(lines, &sum);
    return true;
}

/* The grove has just the trees that were needed on the way to those of the lines. */
static void write_trees(const Forest *forest, FILE *out) {
    for (Tree tree = 2; tree < forest->count; tree += 2) {
        TreeOptions options = forest_options(forest, tree);
        (void)fprintf(out, "tree t%u %u", tree, forest->trunks[tree].value);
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
        (void)mover_visit(lines->mover, land, take_child, lines);
    }
    write_trees(&lines->grove.forest, out);
}

#include "misere_lines.h"

#include <stdlib.h>
#include <string.h>

#include "reduce.h"
#include "text.h"

static const Said NOTHING = {.tree = UNKNOWN, .value = UNKNOWN};

struct SumSlot {
    Terms terms; /* sorted; none in an empty slot */
    Said said;
};

static void *copy_of(const void *items, size_t count, size_t size) {
    return memcpy(memory_or_exit(malloc(count * size)), items, count * size);
}

static int compare_terms(const void *a, const void *b) {
    return (*(const int *)a > *(const int *)b) - (*(const int *)a < *(const int *)b);
}

/* The slot that has the sum, or else the empty one where it belongs. Sorts the terms. */
static struct SumSlot *find_slot(const Lines *lines, Terms terms) {
    qsort(terms.at, (size_t)terms.count, sizeof(int), compare_terms);
    uint64_t hash = 0;
    for (int i = 0; i < terms.count; i++)
        hash = (hash + (uint32_t)terms.at[i]) * UINT64_C(0x9E3779B97F4A7C15);
    for (size_t at = hash >> 32;; at++) {
        struct SumSlot *slot = &lines->slots[at & (lines->slot_count - 1)];
        if (!slot->terms.count ||
            (slot->terms.count == terms.count &&
             memcmp(slot->terms.at, terms.at, (size_t)terms.count * sizeof(int)) == 0))
            return slot;
    }
}

Said misere_lines_find(const Lines *lines, Terms terms) {
    const struct SumSlot *slot = lines->sum_count ? find_slot(lines, terms) : NULL;
    return slot && slot->terms.count ? slot->said : NOTHING;
}

static Said *add_sum(Lines *lines, Terms terms) {
    if (2 * lines->sum_count >= lines->slot_count) {
        Lines old = *lines;
        lines->slot_count = old.slot_count ? 2 * old.slot_count : 64;
        lines->slots = memory_or_exit(calloc(lines->slot_count, sizeof *lines->slots));
        for (size_t at = 0; at < old.slot_count; at++) {
            if (old.slots[at].terms.count)
                *find_slot(lines, old.slots[at].terms) = old.slots[at];
        }
        free(old.slots);
    }
    terms.at = copy_of(terms.at, (size_t)terms.count, sizeof(int));
    struct SumSlot *slot = find_slot(lines, terms);
    if (slot->terms.count) {
        free(terms.at);
    } else {
        *slot = (struct SumSlot){terms, NOTHING};
        lines->sum_count++;
    }
    return &slot->said;
}

int misere_lines_tree_number(const char *word) {
    return word && *word == 't' ? text_whole_number(word + 1) : UNKNOWN;
}

const Tree *misere_lines_tree(const Lines *lines, int number) {
    size_t half = (size_t)number / 2;
    return half < lines->tree_count && lines->trees[half].value != UNKNOWN ? &lines->trees[half]
                                                                           : NULL;
}

static Tree *add_tree(Lines *lines, int number) {
    while (lines->tree_count <= (size_t)number / 2) {
        lines->trees = memory_grow(lines->trees, lines->tree_count, sizeof *lines->trees);
        lines->trees[lines->tree_count++] = (Tree){.value = UNKNOWN};
    }
    return &lines->trees[number / 2];
}

void *misere_lines_create(bool black_white) {
    Lines *lines = memory_or_exit(calloc(1, sizeof *lines));
    lines->black_white = black_white;
    add_tree(lines, 0)->value = 1;
    return lines;
}

void misere_lines_destroy(void *context) {
    Lines *lines = context;
    for (Line *line = lines->lines; lines->count; lines->count--, line++) {
        for (int i = 0; i < line->terms.count; i++)
            free(line->lands[i].corners);
        free(line->lands);
        free(line->terms.at);
        free(line->hints);
    }
    for (size_t i = 0; i < lines->tree_count; i++)
        free(lines->trees[i].options);
    for (size_t i = 0; i < lines->slot_count; i++)
        free(lines->slots[i].terms.at);
    catalog_free(&lines->catalog);
    free(lines->listed);
    free(lines->trees);
    free(lines->slots);
    free(lines->lines);
    free(lines);
}

static const char *read_tree(Lines *lines, Line *line, char *text) {
    static const char *const usage = "`tree` takes an even tree, its value, and lower trees";
    line->number = misere_lines_tree_number(text_word(&text));
    int value = text_whole_number(text_word(&text));
    if (line->number <= 0 || line->number % 2 || !value_bit(value))
        return usage;
    if (misere_lines_tree(lines, line->number))
        return "the tree is defined twice";
    Tree *tree = add_tree(lines, line->number);
    tree->value = value;
    for (const char *word = text_word(&text); word || !tree->count; word = text_word(&text)) {
        int option = misere_lines_tree_number(word);
        if (option < 0 || option >= line->number)
            return usage;
        tree->options = memory_grow(tree->options, (size_t)tree->count, sizeof(int));
        tree->options[tree->count++] = option;
    }
    return NULL;
}

static const char *read_land(Lines *lines, const char *text, Land *land, int *term) {
    Sketch sketch;
    Sum sum;
    const char *fault = text_read(text, &sketch);
    if (fault)
        return fault;
    reduce_sketch(&sketch, &sum);
    if (sum.count != 1)
        return "a term is not one land";
    *land = sum.lands[0];
    land->corners = copy_of(land->corners, (size_t)land->size, sizeof(Corner));
    size_t known = lines->catalog.count;
    size_t number = catalog_add(&lines->catalog, land);
    if (number == known) {
        lines->listed = memory_grow(lines->listed, known, sizeof *lines->listed);
        lines->listed[number] = (Listed){.tree = UNKNOWN};
    }
    *term = ~(int)number;
    return NULL;
}

static const char *read_terms(Lines *lines, Line *line, char *text) {
    if (!text)
        return "the sum is missing";
    for (const char *word = strsep(&text, "+"); word; word = strsep(&text, "+")) {
        size_t count = (size_t)line->terms.count;
        if (count == TERMS_MAX / 2)
            return "the sum has too many terms";
        line->terms.at = memory_grow(line->terms.at, count, sizeof(int));
        line->lands = memory_grow(line->lands, count, sizeof(Land));
        line->lands[count] = (Land){0};
        int *term = &line->terms.at[line->terms.count++];
        *term = misere_lines_tree_number(word);
        if (*word == 't' && (*term <= 0 || *term % 2))
            return "a tree in a sum must be even, and not t0";
        const char *fault = *word == 't' ? NULL : read_land(lines, word, &line->lands[count], term);
        if (fault)
            return fault;
        if (*term < 0 && line->kind != LINE_SAME)
            lines->listed[~*term].kept = true;
    }
    return NULL;
}

static const char *read_hints(Line *line, char *text, Said *said) {
    line->hints = memory_or_exit(strdup(text));
    uint64_t excluded = 0;
    for (const char *word = text_word(&text); word || !excluded; word = text_word(&text)) {
        uint64_t value = value_bit(text_whole_number(word));
        if (!value || !text_word(&text))
            return "`not` takes a sum, then pairs of a number below 64 and a move";
        excluded |= value;
    }
    said->excluded |= excluded;
    return NULL;
}

const char *misere_lines_read(void *context, char *text) {
    Lines *lines = context;
    lines->lines = memory_grow(lines->lines, lines->count, sizeof *lines->lines);
    Line *line = &lines->lines[lines->count++];
    char *word = text_word(&text);
    *line = (Line){.kind = strcmp(word, "tree") == 0   ? LINE_TREE
                           : strcmp(word, "same") == 0 ? LINE_SAME
                           : strcmp(word, "not") == 0  ? LINE_NOT
                                                       : LINE_VALUE};
    if (line->kind == LINE_TREE)
        return read_tree(lines, line, text);
    const char *fault = read_terms(lines, line, line->kind == LINE_VALUE ? word : text_word(&text));
    if (fault)
        return fault;

    /* If lines on one sum disagree, any may be believed: each must pass its own check. */
    Said *said = add_sum(lines, line->terms);
    if (line->kind == LINE_NOT)
        return read_hints(line, text, said);
    if (line->kind == LINE_VALUE) {
        said->value = line->number = text_whole_number(text_word(&text));
        return !value_bit(line->number) || text_word(&text)
                   ? "a sum takes a value below 64 and no more"
                   : NULL;
    }
    said->tree = line->number = misere_lines_tree_number(text_word(&text));
    if (line->terms.count == 1 && line->terms.at[0] < 0)
        lines->listed[~line->terms.at[0]].tree = line->number;
    return line->number < 0 || text_word(&text) ? "`same` takes a sum, a tree and no more" : NULL;
}

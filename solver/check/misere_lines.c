#include "misere_lines.h"

#include <stdlib.h>
#include <string.h>

LineKind misere_lines_kind(Words *words) {
    return text_take(words, "tree")   ? LINE_TREE
           : text_take(words, "same") ? LINE_SAME
           : text_take(words, "not")  ? LINE_NOT
                                      : LINE_VALUE;
}

int misere_lines_tree_number(const char *word) {
    int number = word && *word++ == 't' ? text_number(&word) : UNKNOWN;
    return number >= 0 && (!*word || *word == '+') ? number : UNKNOWN;
}

const char *misere_lines_next_term(const char *term) {
    const char *plus = strchr(term, '+');
    return plus ? plus + 1 : NULL;
}

/* A tree's hash is half its number, so no more need be compared. */
static bool is_any(const void *item, const void *wanted) {
    (void)item;
    (void)wanted;
    return true;
}

const Tree *misere_lines_tree(const Lines *lines, int number) {
    int at = number < 0 ? UNKNOWN : intern_find(&lines->trees, (uint32_t)number / 2, is_any, NULL);
    return at == UNKNOWN ? NULL : lines->trees.items[at];
}

static Tree *add_tree(Lines *lines, int number, int value) {
    Tree *tree = memory_or_exit(calloc(1, sizeof *tree));
    tree->value = value;
    intern_add(&lines->trees, (uint32_t)number / 2, tree);
    return tree;
}

void *misere_lines_create(const Lemmas *lemmas) {
    Lines *lines = memory_or_exit(calloc(1, sizeof *lines));
    lines->lemmas = lemmas;
    add_tree(lines, 0, 1);
    return lines;
}

static int take_tree(Words *words) {
    const char *word = text_word(words);
    return word && !strchr(word, '+') ? misere_lines_tree_number(word) : UNKNOWN;
}

static const char *read_tree(Lines *lines, Words words) {
    static const char *const usage = "`tree` takes an even tree, its value, and lower trees";
    int number = take_tree(&words);
    int value = text_whole_number(text_word(&words));
    if (number <= 0 || number % 2 || !bit(value) || !*words)
        return usage;
    if (misere_lines_tree(lines, number))
        return "the tree is defined twice";
    Tree *tree = add_tree(lines, number, value);
    while (*words) {
        int option = take_tree(&words);
        if (option < 0 || option >= number)
            return usage;
        tree->options = memory_grow(tree->options, (size_t)tree->count, sizeof(int));
        tree->options[tree->count++] = option;
    }
    return NULL;
}

static const char *read_term(Lines *lines, const char *text, bool kept, int *term) {
    *term = misere_lines_tree_number(text);
    if (*text == 't')
        return *term <= 0 || *term % 2 ? "a tree in a sum must be even, and not t0" : NULL;
    Sum sum;
    const char *fault = text_read_land(text, &sum);
    if (fault)
        return fault;
    int number = intern_find_text(&lines->lands, sum.lands);
    if (number == UNKNOWN) {
        lines->listed = memory_grow(lines->listed, lines->lands.count, sizeof *lines->listed);
        number = intern_add(&lines->lands, sum.lands->hash, text);
        lines->listed[number] = (Listed){.tree = UNKNOWN};
    }
    lines->listed[number].kept |= kept;
    *term = ~number;
    return NULL;
}

static Said *add_sum(Lines *lines, int *sum) {
    sort_numbers(sum + 1, sum[0]);
    size_t known = lines->sums.count;
    size_t number = (size_t)intern_list(&lines->sums, sum);
    if (number == known) {
        lines->said = memory_grow(lines->said, known, sizeof *lines->said);
        lines->said[number] = (Said){.tree = UNKNOWN, .value = UNKNOWN};
    }
    return &lines->said[number];
}

const char *misere_lines_read(void *context, Words words) {
    Lines *lines = context;
    LineKind kind = misere_lines_kind(&words);
    if (kind == LINE_TREE)
        return read_tree(lines, words);
    if (!*words)
        return "the sum is missing";
    int sum[TERMS_MAX / 2];
    sum[0] = 0;
    for (const char *term = text_word(&words); term; term = misere_lines_next_term(term)) {
        const char *fault = ++sum[0] == TERMS_MAX / 2
                                ? "the sum has too many terms"
                                : read_term(lines, term, kind != LINE_SAME, &sum[sum[0]]);
        if (fault)
            return fault;
    }

    /* If lines on one sum disagree, any may be believed: each must pass its own check. */
    Said *said = add_sum(lines, sum);
    if (kind == LINE_NOT) {
        uint64_t excluded = text_excluded(words);
        said->excluded |= excluded;
        return excluded ? NULL : "`not` takes a sum, then pairs of a number below 64 and a move";
    }
    if (kind == LINE_VALUE) {
        said->value = text_whole_number(text_word(&words));
        return !bit(said->value) || *words ? "a sum takes a value below 64 and no more" : NULL;
    }
    said->tree = take_tree(&words);
    if (sum[0] == 1 && sum[1] < 0)
        lines->listed[~sum[1]].tree = said->tree;
    return said->tree < 0 || *words ? "`same` takes a sum, a tree and no more" : NULL;
}

/* Misere play: lines `tree`, `same`, `SUM VALUE` and `not`. A game's value is the one heap that
 * makes it a loss: 1 for the empty game, and else the least number that is no child's value. A heap
 * of one adds XOR 1 to a value, and a game may stand for one that it equals by reversible moves
 * (Conway). */
#include <stdlib.h>
#include <string.h>

#include "misere_lines.h"
#include "move.h"
#include "proof_system.h"

/* ---- Trees ---- */

static int option_count(const Tree *even, int tree) {
    return even->count + tree % 2;
}

/* The options of an odd tree: those of the even one plus a heap of one, then the even one. */
static int option_at(const Tree *even, int tree, int index) {
    return index < even->count ? even->options[index] ^ tree % 2 : tree - 1;
}

static bool has_option(const Lines *lines, int tree, int option) {
    const Tree *even = misere_lines_tree(lines, tree);
    for (int i = 0; even && i < option_count(even, tree); i++) {
        if (option_at(even, tree, i) == option)
            return true;
    }
    return false;
}

static int tree_value(const Lines *lines, int tree) {
    const Tree *even = misere_lines_tree(lines, tree);
    return even ? even->value ^ tree % 2 : UNKNOWN;
}

static bool check_tree(const Lines *lines, int number, FILE *why) {
    const Tree *tree = misere_lines_tree(lines, number);
    uint64_t reached = 0;
    for (int i = 0; i < tree->count; i++) {
        int value = tree_value(lines, tree->options[i]);
        if (value == UNKNOWN && why)
            (void)fprintf(why, "t%d has the option t%d, which is not defined", number,
                          tree->options[i]);
        if (value == UNKNOWN)
            return false;
        reached |= bit(value);
    }
    bool holds = mex(reached) == tree->value;
    if (!holds && why)
        (void)fprintf(why, "the value of t%d is not %d", number, tree->value);
    return holds;
}

/* ---- Evaluating ---- */

/* A sum on its way to being looked up. */
typedef struct {
    const Lines *lines;
    bool for_value;  /* and not for a tree; lands in lines about values are then left as they are */
    uint64_t enough; /* the numbers of which one, if excluded, ends the search for the value */
    Said said;
    int odd;
    int terms[TERMS_MAX + 1]; /* their count, and then they */
} Evaluation;

static void evaluation_begin(Evaluation *sum, const Lines *lines, bool for_value, uint64_t enough) {
    sum->lines = lines;
    sum->for_value = for_value;
    sum->enough = enough;
    sum->said = (Said){.tree = UNKNOWN, .value = UNKNOWN};
    sum->odd = sum->terms[0] = 0;
}

/* Adds a term to a list, or its tree if it has one. Returns 1 if that leaves a heap of one. */
static int add_term(const Evaluation *sum, int *terms, int term) {
    const Listed *land = term < 0 ? &sum->lines->listed[~term] : NULL;
    if (land && land->tree != UNKNOWN && !(sum->for_value && land->kept))
        term = land->tree;
    int odd = term < 0 ? 0 : term % 2;
    if (term - odd)
        terms[++terms[0]] = term - odd;
    return odd;
}

/* Notes what the lines say of the sum's terms with these lands, and a heap of one if `odd` is 1. */
static bool evaluate_form(void *context, const Sum *lands, int odd) {
    Evaluation *sum = context;
    const Lines *lines = sum->lines;
    int terms[TERMS_MAX + 1];
    memcpy(terms, sum->terms, (size_t)(sum->terms[0] + 1) * sizeof *terms);
    odd ^= sum->odd;
    for (int i = 0; i < lands->count; i++) {
        int number = intern_find_text(&lines->lands, &lands->lands[i]);
        if (number == UNKNOWN)
            return false;
        odd ^= add_term(sum, terms, ~number);
    }
    sort_numbers(terms + 1, terms[0]);
    int number = intern_find_list(&lines->sums, terms);
    Said said = number == UNKNOWN ? (Said){.tree = UNKNOWN, .value = UNKNOWN} : lines->said[number];
    if (terms[0] == 0 || (terms[0] == 1 && terms[1] > 0)) {
        said.tree = terms[0] ? terms[1] : 0;
        said.value = tree_value(lines, said.tree);
    }
    sum->said.tree = said.tree == UNKNOWN ? UNKNOWN : said.tree ^ odd;
    sum->said.value = said.value == UNKNOWN ? UNKNOWN : said.value ^ odd;
    for (uint64_t rest = said.excluded; rest; rest &= rest - 1)
        sum->said.excluded |= bit(__builtin_ctzll(rest) ^ odd);
    return sum->for_value ? said.value != UNKNOWN || sum->said.excluded & sum->enough
                          : said.tree != UNKNOWN;
}

static Said evaluate(Evaluation *sum, Sum *lands) {
    lemmas_each_form(sum->lines->lemmas, lands, evaluate_form, sum);
    return sum->said;
}

static bool avoids(Said said, int value) {
    return said.value == UNKNOWN ? (said.excluded & bit(value)) != 0 : said.value != value;
}

/* ---- Checking a line about a sum ---- */

typedef struct {
    const Lines *lines;
    FILE *why;
    LineKind kind;
    const char *text; /* of the sum */
    int count;
    const int *terms; /* in the order written */
    int number;       /* the line's tree or value, or the value that a hint's move must lead to */
    int term;         /* the one that is played in, */
    Sum *land;        /* and if that is a land, as it is spelled on this line */
    uint64_t enough;  /* for evaluating the children */
    uint64_t reached; /* their values so far */
    bool *met;        /* for each option of a `same` line's tree, whether a child is it */
} Check;

/* A move in the check's term: of a land, or else to an option of a tree. */
typedef struct {
    const Move *move;
    int option;
} Play;

/* Says what is wrong, in a format that takes one number, and returns false. */
static bool reject(const Check *check, const Play *play, const char *fault, int number) {
    if (!check->why)
        return false;
    (void)fprintf(check->why, "%s: ", check->text);
    if (play) {
        (void)fprintf(check->why, "move %d:", check->term);
        if (play->move)
            move_write(check->why, check->land->lands, play->move);
        else
            (void)fprintf(check->why, "t%d", play->option);
        (void)fputc(' ', check->why);
    }
    (void)fprintf(check->why, fault, number);
    return false;
}

/* Makes `index` the term that is played in, and returns it if it is a tree, else UNKNOWN. */
static int choose_term(Check *check, int index) {
    const char *text = check->text;
    for (check->term = 0; check->term < index; check->term++)
        text = misere_lines_next_term(text);
    if (*text != 't')
        (void)text_read_land(text, check->land);
    return misere_lines_tree_number(text);
}

static Said evaluate_child(const Check *check, Play play) {
    Evaluation child;
    evaluation_begin(&child, check->lines, check->kind != LINE_SAME, check->enough);
    for (int i = 0; i < check->count; i++) {
        if (i != check->term)
            child.odd ^= add_term(&child, child.terms, check->terms[i]);
    }
    Sum lands;
    lands.count = 0;
    if (play.move)
        move_play(check->land->lands, play.move, &lands);
    else
        child.odd ^= add_term(&child, child.terms, play.option);
    return evaluate(&child, &lands);
}

/* A child of a `same` line is an option of its tree, or has the tree as an option. */
static bool check_reversible(Check *check, Play play, int child) {
    int tree = check->number;
    if (child == UNKNOWN)
        return reject(check, &play, "is not shown to lead to a tree, for comparison with t%d",
                      tree);
    check->reached |= bit(tree_value(check->lines, child));
    const Tree *even = misere_lines_tree(check->lines, tree);
    bool option = false;
    for (int i = 0; i < option_count(even, tree); i++) {
        if (option_at(even, tree, i) == child)
            option = check->met[i] = true;
    }
    return option || has_option(check->lines, child, tree) ||
           reject(check, &play, "is neither an option of t%d nor reversible to it", tree);
}

static bool check_play(Check *check, Play play) {
    Said child = evaluate_child(check, play);
    if (check->kind == LINE_SAME)
        return check_reversible(check, play, child.tree);
    if (check->kind == LINE_NOT)
        return child.value == check->number ||
               reject(check, &play, "is not shown to lead to value %d", check->number);
    check->reached |= bit(child.value);
    return avoids(child, check->number) ||
           reject(check, &play, "is not shown to avoid value %d", check->number);
}

static bool check_move(void *context, const Move *move) {
    return check_play(context, (Play){.move = move});
}

static bool check_every_play(Check *check) {
    bool black_white = check->lines->lemmas->games.black_white;
    bool holds = true;
    for (int index = 0; holds && index < check->count; index++) {
        const Tree *tree = misere_lines_tree(check->lines, choose_term(check, index));
        if (!tree)
            holds = move_each(check->land->lands, black_white, check_move, check);
        for (int i = 0; tree && holds && i < tree->count; i++)
            holds = check_play(check, (Play){.option = tree->options[i]});
    }
    return holds;
}

static bool check_same(Check *check, int tree) {
    const Tree *even = misere_lines_tree(check->lines, tree);
    if (!even)
        return reject(check, NULL, "t%d is not defined", tree);
    check->number = tree;
    check->met = memory_or_exit(calloc((size_t)even->count + 1, sizeof(bool)));
    bool holds = check_every_play(check);
    for (int i = 0; holds && i < option_count(even, tree); i++) {
        if (!check->met[i])
            holds = reject(check, NULL, "no move leads to t%d", option_at(even, tree, i));
    }
    free(check->met);
    /* The proviso: where the rest of a sum is over, the player to move has won the empty game. */
    if (holds && tree == 0 && !(check->reached & 1))
        return reject(check, NULL, "it is a loss, so it cannot stand for t%d", tree);
    return holds;
}

/* The smaller values are mostly met on the way; if not, a second pass looks at every form of each
 * child. */
static bool check_value(Check *check, int value) {
    check->number = value;
    for (int pass = 0; pass < 2; pass++) {
        check->enough = pass ? 0 : bit(value);
        if (!check_every_play(check))
            return false;
        if (mex(check->reached) == value)
            return true;
    }
    return reject(check, NULL, "no move is shown to lead to value %d", mex(check->reached));
}

static bool check_hint(Check *check, const char *text) {
    int index = text_number(&text);
    if (index >= 0 && index < check->count && *text++ == ':' && !strchr(text, '+')) {
        int tree = choose_term(check, index);
        int option = misere_lines_tree_number(text);
        Move move;
        if (has_option(check->lines, tree, option))
            return check_play(check, (Play){.option = option});
        if (tree == UNKNOWN &&
            move_read(text, check->land->lands, check->lines->lemmas->games.black_white, &move))
            return check_move(check, &move);
    }
    return reject(check, NULL, "what is given against value %d is no legal move", check->number);
}

static bool check_line(const void *context, Words words, FILE *why) {
    const Lines *lines = context;
    LineKind kind = misere_lines_kind(&words);
    if (kind == LINE_TREE)
        return check_tree(lines, misere_lines_tree_number(words), why);
    int terms[TERMS_MAX / 2];
    Sum land;
    Check check = {lines, why, kind, text_word(&words), .terms = terms, .land = &land};
    for (const char *text = check.text; text; text = misere_lines_next_term(text)) {
        int tree = choose_term(&check, check.count);
        if (tree != UNKNOWN && !misere_lines_tree(lines, tree))
            return reject(&check, NULL, "t%d is not defined", tree);
        terms[check.count++] =
            tree == UNKNOWN ? ~intern_find_text(&lines->lands, land.lands) : tree;
    }
    if (kind == LINE_SAME)
        return check_same(&check, misere_lines_tree_number(words));
    if (kind == LINE_VALUE)
        return check_value(&check, text_whole_number(words));
    bool holds = true;
    while (holds && *words) {
        check.number = text_whole_number(text_word(&words));
        holds = check_hint(&check, text_word(&words));
    }
    return holds;
}

static bool check_claim(const void *lines, const Claim *claim, Sum *position, FILE *why) {
    Evaluation sum;
    evaluation_begin(&sum, lines, true, claim->win ? bit(0) : 0);
    Said said = evaluate(&sum, position);
    bool holds = claim->win ? avoids(said, 0) : said.value == 0;
    if (!holds && why)
        (void)fprintf(why, "%s is not shown to be a %s", claim->position,
                      claim->win ? "win" : "loss");
    return holds;
}

const ProofSystem MISERE_PLAY = {misere_lines_create, misere_lines_read, check_line, check_claim};

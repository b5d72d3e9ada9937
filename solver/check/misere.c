/* Misere play: lines `tree`, `same`, `SUM VALUE` and `not`. A game's value is the one heap that
 * makes it a loss: 1 for the empty game, and else the least number that is no child's value. A heap
 * of one adds XOR 1 to a value, and a game may stand for one that it equals by reversible moves
 * (Conway). */
#include <stdlib.h>
#include <string.h>

#include "misere_lines.h"
#include "move.h"
#include "text.h"
#include "theory.h"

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
        reached |= value_bit(value);
    }
    bool holds = (~reached & (reached + 1)) == value_bit(tree->value);
    if (!holds && why)
        (void)fprintf(why, "the value of t%d is not %d", number, tree->value);
    return holds;
}

/* ---- Evaluating ---- */

/* A position on its way to being looked up. */
typedef struct {
    const Lines *lines;
    bool for_value; /* lands that stand in lines about values are then left as they are */
    bool unlisted;  /* it has a land that no line mentions */
    int odd;
    int count;
    int terms[TERMS_MAX];
} Position;

static void position_begin(Position *position, const Lines *lines, bool for_value) {
    position->lines = lines;
    position->for_value = for_value;
    position->unlisted = false;
    position->odd = position->count = 0;
}

static void position_add(Position *position, int term) {
    const Listed *land = term < 0 ? &position->lines->listed[~term] : NULL;
    if (land && land->tree != UNKNOWN && !(position->for_value && land->kept))
        term = land->tree;
    if (term >= 0) {
        position->odd ^= term % 2;
        term -= term % 2;
    }
    if (term)
        position->terms[position->count++] = term;
}

static void position_add_lands(Position *position, const Sum *sum) {
    for (int i = 0; i < sum->count; i++) {
        size_t number = catalog_find(&position->lines->catalog, &sum->lands[i]);
        position->unlisted |= number == CATALOG_ABSENT;
        if (number != CATALOG_ABSENT)
            position_add(position, ~(int)number);
    }
}

static Said evaluate(Position *position) {
    if (position->unlisted)
        return (Said){.tree = UNKNOWN, .value = UNKNOWN};
    Said said = misere_lines_find(position->lines, (Terms){position->count, position->terms});
    if (position->count == 0 || (position->count == 1 && position->terms[0] > 0)) {
        said.tree = position->count ? position->terms[0] : 0;
        said.value = tree_value(position->lines, said.tree);
    }
    Said shifted = {.tree = said.tree == UNKNOWN ? UNKNOWN : said.tree ^ position->odd,
                    .value = said.value == UNKNOWN ? UNKNOWN : said.value ^ position->odd};
    for (uint64_t rest = said.excluded; rest; rest &= rest - 1)
        shifted.excluded |= value_bit(__builtin_ctzll(rest) ^ position->odd);
    return shifted;
}

static bool avoids(Said said, int value) {
    return said.value == UNKNOWN ? (said.excluded & value_bit(value)) != 0 : said.value != value;
}

/* ---- Checking a line about a sum ---- */

typedef struct {
    const Lines *lines;
    const Line *line;
    FILE *why;
    int term;         /* the one that is played in */
    int wanted;       /* the value that a hint's move must lead to */
    uint64_t reached; /* the values of the children so far */
    bool *met;        /* for each option of a `same` line's tree, whether a child is it */
} Check;

/* A move in the check's term: of a land, or else to an option of a tree. */
typedef struct {
    const Move *move;
    int option;
} Play;

/* Starts a message with the line's sum. Returns false if no message is wanted. */
static bool blame(const Check *check) {
    const Line *line = check->line;
    for (int i = 0; check->why && i < line->terms.count; i++) {
        (void)fputs(i ? "+" : "", check->why);
        if (line->terms.at[i] < 0)
            text_write_land(check->why, &line->lands[i]);
        else
            (void)fprintf(check->why, "t%d", line->terms.at[i]);
    }
    return check->why != NULL;
}

/* Says what is wrong, in a format that takes one number, and returns false. */
static bool reject(const Check *check, const Play *play, const char *fault, int number) {
    if (!blame(check))
        return false;
    (void)fputs(": ", check->why);
    if (play) {
        (void)fprintf(check->why, "move %d:", check->term);
        if (play->move)
            move_write(check->why, &check->line->lands[check->term], play->move);
        else
            (void)fprintf(check->why, "t%d", play->option);
        (void)fputc(' ', check->why);
    }
    (void)fprintf(check->why, fault, number);
    return false;
}

static Said evaluate_child(const Check *check, Play play) {
    const Line *line = check->line;
    Position child;
    position_begin(&child, check->lines, line->kind != LINE_SAME);
    for (int i = 0; i < line->terms.count; i++) {
        if (i != check->term)
            position_add(&child, line->terms.at[i]);
    }
    if (play.move) {
        Sum lands;
        move_play(&line->lands[check->term], play.move, &lands);
        position_add_lands(&child, &lands);
    } else {
        position_add(&child, play.option);
    }
    return evaluate(&child);
}

/* A child of a `same` line is an option of its tree, or has the tree as an option. */
static bool check_reversible(Check *check, Play play, int child) {
    int tree = check->line->number;
    if (child == UNKNOWN)
        return reject(check, &play, "is not shown to lead to a tree, for comparison with t%d",
                      tree);
    check->reached |= value_bit(tree_value(check->lines, child));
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
    if (check->line->kind == LINE_SAME)
        return check_reversible(check, play, child.tree);
    if (check->line->kind == LINE_NOT)
        return child.value == check->wanted ||
               reject(check, &play, "is not shown to lead to value %d", check->wanted);
    check->reached |= value_bit(child.value);
    return avoids(child, check->line->number) ||
           reject(check, &play, "is not shown to avoid value %d", check->line->number);
}

static bool check_move(void *context, const Move *move) {
    return check_play(context, (Play){.move = move});
}

static bool check_every_play(Check *check) {
    const Line *line = check->line;
    bool holds = true;
    for (check->term = 0; holds && check->term < line->terms.count; check->term++) {
        int term = line->terms.at[check->term];
        const Tree *tree = term < 0 ? NULL : misere_lines_tree(check->lines, term);
        if (!tree)
            holds =
                move_each(&line->lands[check->term], check->lines->black_white, check_move, check);
        for (int i = 0; tree && holds && i < tree->count; i++)
            holds = check_play(check, (Play){.option = tree->options[i]});
    }
    return holds;
}

static bool check_same(Check *check) {
    int tree = check->line->number;
    const Tree *even = misere_lines_tree(check->lines, tree);
    if (!even)
        return reject(check, NULL, "t%d is not defined", tree);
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

static bool check_value(Check *check) {
    if (!check_every_play(check))
        return false;
    for (int smaller = 0; smaller < check->line->number; smaller++) {
        if (!(check->reached & value_bit(smaller)))
            return reject(check, NULL, "no move is shown to lead to value %d", smaller);
    }
    return true;
}

static bool check_hint(Check *check, const char *text) {
    const Line *line = check->line;
    check->term = text_number(&text);
    if (check->term >= 0 && check->term < line->terms.count && *text++ == ':') {
        int term = line->terms.at[check->term];
        int option = misere_lines_tree_number(text);
        Move move;
        if (term > 0 && has_option(check->lines, term, option))
            return check_play(check, (Play){.option = option});
        if (term < 0 &&
            move_read(text, &line->lands[check->term], check->lines->black_white, &move))
            return check_move(check, &move);
    }
    return reject(check, NULL, "what is given against value %d is no legal move", check->wanted);
}

static bool check_hints(Check *check) {
    char *copy = memory_or_exit(strdup(check->line->hints));
    char *rest = copy;
    bool holds = true;
    for (const char *word = text_word(&rest); word && holds; word = text_word(&rest)) {
        check->wanted = text_whole_number(word);
        holds = check_hint(check, text_word(&rest));
    }
    free(copy);
    return holds;
}

static bool check_line(const void *context, size_t index, FILE *why) {
    const Lines *lines = context;
    const Line *line = &lines->lines[index];
    Check check = {.lines = lines, .line = line, .why = why};
    for (int i = 0; i < line->terms.count; i++) {
        if (line->terms.at[i] > 0 && !misere_lines_tree(lines, line->terms.at[i]))
            return reject(&check, NULL, "t%d is not defined", line->terms.at[i]);
    }
    return line->kind == LINE_TREE   ? check_tree(lines, line->number, why)
           : line->kind == LINE_SAME ? check_same(&check)
           : line->kind == LINE_NOT  ? check_hints(&check)
                                     : check_value(&check);
}

static bool check_claim(const void *context, const Claim *claim, FILE *why) {
    Position position;
    position_begin(&position, context, true);
    position_add_lands(&position, claim->position);
    Said said = evaluate(&position);
    bool holds = claim->win ? avoids(said, 0) : said.value == 0;
    if (!holds && why)
        (void)fprintf(why, "%s is not shown to be a %s", claim->text, claim->win ? "win" : "loss");
    return holds;
}

const Theory MISERE_THEORY = {misere_lines_create, misere_lines_destroy, misere_lines_read,
                              check_line,          check_claim,          false};

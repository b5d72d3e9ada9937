/* Normal play: lines `LAND NIMBER` and `not LAND NUMBER MOVE...`. A land's nimber is the least
 * number that is no child's nimber, and a sum's is the XOR of its lands' (Sprague-Grundy). */
#include <stdlib.h>
#include <string.h>

#include "catalog.h"
#include "move.h"
#include "reduce.h"
#include "same.h"
#include "text.h"
#include "theory.h"

enum { NIMBER_LIMIT = 64, UNKNOWN = -1 };

/* What is said of a game's nimber: that it is `nimber`, and that it is not k for each bit k. */
typedef struct {
    int nimber;
    uint64_t excluded;
} Fact;

typedef struct {
    Land land;
    int nimber;  /* UNKNOWN on a `not` line */
    char *hints; /* the pairs of number and move on a `not` line */
} Line;

typedef struct {
    bool black_white;
    size_t count;
    Line *lines;
    Catalog catalog;
    Fact *facts; /* for each land of the catalog */
} Lines;

static uint64_t bit(int number) {
    return number >= 0 && number < NIMBER_LIMIT ? UINT64_C(1) << number : 0;
}

/* ---- Reading ---- */

static void *create(bool black_white) {
    Lines *lines = memory_or_exit(calloc(1, sizeof *lines));
    lines->black_white = black_white;
    return lines;
}

static void destroy(void *context) {
    Lines *lines = context;
    for (size_t i = 0; i < lines->count; i++) {
        free(lines->lines[i].land.corners);
        free(lines->lines[i].hints);
    }
    catalog_free(&lines->catalog);
    free(lines->lines);
    free(lines->facts);
    free(lines);
}

static const char *read_fact(char *text, bool negative, Fact *fact) {
    *fact = (Fact){.nimber = UNKNOWN};
    if (!negative) {
        fact->nimber = text_whole_number(text_word(&text));
        return fact->nimber < 0 || text_word(&text) ? "a land takes a nimber and no more" : NULL;
    }
    for (const char *word = text_word(&text); word || !fact->excluded; word = text_word(&text)) {
        uint64_t number = bit(text_whole_number(word));
        if (!number || !text_word(&text))
            return "`not` takes a land, then pairs of a number below 64 and a move";
        fact->excluded |= number;
    }
    return NULL;
}

static const char *read_line(void *context, char *text) {
    Lines *lines = context;
    const char *word = text_word(&text);
    bool negative = strcmp(word, "not") == 0;
    word = negative ? text_word(&text) : word;
    Sketch sketch;
    Sum sum;
    const char *fault = word ? text_read(word, &sketch) : "the land is missing";
    if (fault)
        return fault;
    reduce_sketch(&sketch, &sum);
    if (sum.count != 1)
        return "the position is not one land";

    lines->lines = memory_grow(lines->lines, lines->count, sizeof *lines->lines);
    Line *line = &lines->lines[lines->count++];
    *line = (Line){.land = sum.lands[0], .hints = negative ? memory_or_exit(strdup(text)) : NULL};
    size_t bytes = (size_t)line->land.size * sizeof(Corner);
    line->land.corners = memcpy(memory_or_exit(malloc(bytes)), sum.corners, bytes);
    Fact fact;
    fault = read_fact(text, negative, &fact);
    line->nimber = fact.nimber;

    /* If lines on one land disagree, any may be believed: one of them fails its own check. */
    size_t known = lines->catalog.count;
    size_t number = catalog_add(&lines->catalog, &line->land);
    if (number == known) {
        lines->facts = memory_grow(lines->facts, known, sizeof *lines->facts);
        lines->facts[number] = fact;
    }
    lines->facts[number].excluded |= fact.excluded;
    if (!negative)
        lines->facts[number].nimber = fact.nimber;
    return fault;
}

/* ---- Checking ---- */

/* What the lines say of a sum. Two lands that are the same cancel; of the rest, all but one at most
 * need a nimber. */
static Fact evaluate(const Lines *lines, const Sum *sum) {
    struct {
        const Land *land;
        uint64_t excluded;
    } open[MARKS_ROOM / 2];
    int opens = 0;
    int heap = 0;
    for (int i = 0; i < sum->count; i++) {
        size_t number = catalog_find(&lines->catalog, &sum->lands[i]);
        Fact fact = number == CATALOG_ABSENT ? (Fact){.nimber = UNKNOWN} : lines->facts[number];
        if (fact.nimber != UNKNOWN) {
            heap ^= fact.nimber;
            continue;
        }
        int same = 0;
        while (same < opens && !same_land(open[same].land, &sum->lands[i]))
            same++;
        if (same < opens) {
            open[same] = open[--opens];
        } else {
            open[opens].land = &sum->lands[i];
            open[opens++].excluded = fact.excluded;
        }
    }
    Fact fact = {.nimber = opens ? UNKNOWN : heap};
    for (uint64_t rest = opens == 1 ? open[0].excluded : 0; rest; rest &= rest - 1)
        fact.excluded |= bit(__builtin_ctzll(rest) ^ heap);
    return fact;
}

static bool excludes(Fact fact, int number) {
    return fact.nimber == UNKNOWN ? (fact.excluded & bit(number)) != 0 : fact.nimber != number;
}

/* Ends a message about a sum that had to have the nimber `number`, or had not to. */
static void explain(FILE *why, Fact fact, bool wanted, int number) {
    if (fact.nimber == UNKNOWN)
        (void)fprintf(why, "is not shown %sto have nimber %d", wanted ? "" : "not ", number);
    else
        (void)fprintf(why, "has nimber %d", fact.nimber);
}

typedef struct {
    const Lines *lines;
    const Line *line;
    FILE *why;
    uint64_t reached; /* the nimbers of the children so far */
} Check;

/* Starts a message with what the line says. Returns false if no message is wanted. */
static bool blame(const Check *check, int number) {
    if (!check->why)
        return false;
    text_write_land(check->why, &check->line->land);
    (void)fprintf(check->why, " is said %sto have nimber %d, but ",
                  check->line->hints ? "not " : "", number);
    return true;
}

/* Checks that a move leads to the nimber `number` if that is `wanted`, and else that it does not.
 */
static bool check_move(Check *check, const Move *move, bool wanted, int number) {
    Sum child;
    move_play(&check->line->land, move, &child);
    Fact fact = evaluate(check->lines, &child);
    check->reached |= bit(fact.nimber);
    if (wanted ? fact.nimber == number : excludes(fact, number))
        return true;
    if (blame(check, number)) {
        (void)fputs("move ", check->why);
        move_write(check->why, &check->line->land, move);
        (void)fputs(" leads to ", check->why);
        text_write_sum(check->why, &child);
        (void)fputs(", which ", check->why);
        explain(check->why, fact, wanted, number);
    }
    return false;
}

static bool check_child(void *context, const Move *move) {
    Check *check = context;
    return check_move(check, move, false, check->line->nimber);
}

/* No child has the nimber, and some child has each smaller one. */
static bool check_nimber(Check *check) {
    if (!move_each(&check->line->land, check->lines->black_white, check_child, check))
        return false;
    for (int smaller = 0; smaller < check->line->nimber; smaller++) {
        if (check->reached & bit(smaller))
            continue;
        if (blame(check, check->line->nimber))
            (void)fprintf(check->why, "no move is shown to lead to nimber %d", smaller);
        return false;
    }
    return true;
}

/* Each move is legal, and leads to its number. */
static bool check_hints(Check *check) {
    char *copy = memory_or_exit(strdup(check->line->hints));
    char *rest = copy;
    bool holds = true;
    for (const char *word = text_word(&rest); word && holds; word = text_word(&rest)) {
        int number = text_whole_number(word);
        const char *text = text_word(&rest);
        Move move;
        holds = move_read(text, &check->line->land, check->lines->black_white, &move);
        if (holds)
            holds = check_move(check, &move, true, number);
        else if (blame(check, number))
            (void)fprintf(check->why, "%s is no legal move", text);
    }
    free(copy);
    return holds;
}

static bool check_line(const void *context, size_t index, FILE *why) {
    const Lines *lines = context;
    Check check = {.lines = lines, .line = &lines->lines[index], .why = why};
    return check.line->hints ? check_hints(&check) : check_nimber(&check);
}

static bool check_claim(const void *context, const Claim *claim, FILE *why) {
    Fact fact = evaluate(context, claim->position);
    bool exact = claim->nimber >= 0 || !claim->win;
    int number = claim->nimber >= 0 ? claim->nimber : 0;
    if (exact ? fact.nimber == number : excludes(fact, number))
        return true;
    if (why) {
        (void)fprintf(why, "%s ", claim->text);
        explain(why, fact, exact, number);
    }
    return false;
}

const Theory NORMAL_THEORY = {create, destroy, read_line, check_line, check_claim, true};

/* Normal play: lines `LAND NIMBER` and `not LAND NUMBER MOVE...`. A land's nimber is the least
 * number that is no child's nimber, and a sum's is the XOR of its lands' (Sprague-Grundy). */
#include <stdlib.h>
#include <string.h>

#include "isomorphism.h"
#include "move.h"
#include "proof_system.h"

/* What is said of a game's nimber: that it is `nimber`, and that it is not k for each bit k. */
typedef struct __attribute__((packed)) {
    int nimber;
    uint64_t excluded;
} Fact;

typedef struct {
    const Lemmas *lemmas;
    Intern lands;
    Fact *facts; /* for each of them */
} Lines;

/* ---- Reading ---- */

static void *create(const Lemmas *lemmas) {
    Lines *lines = memory_or_exit(calloc(1, sizeof *lines));
    lines->lemmas = lemmas;
    return lines;
}

static const char *read_line(void *context, Words words) {
    Lines *lines = context;
    bool negative = text_take(&words, "not");
    const char *text = text_word(&words);
    Sum sum;
    const char *fault = text ? text_read_land(text, &sum) : "the land is missing";
    if (fault || strchr(text, '+'))
        return fault ? fault : "the position is not one land";
    int number = intern_find_text(&lines->lands, sum.lands);
    if (number == UNKNOWN) {
        lines->facts = memory_grow(lines->facts, lines->lands.count, sizeof *lines->facts);
        number = intern_add(&lines->lands, sum.lands->hash, text);
        lines->facts[number] = (Fact){.nimber = UNKNOWN};
    }
    /* If lines on one land disagree, any may be believed: one of them fails its own check. */
    Fact *fact = &lines->facts[number];
    if (negative) {
        uint64_t excluded = text_excluded(words);
        fact->excluded |= excluded;
        return excluded ? NULL : "`not` takes a land, then pairs of a number below 64 and a move";
    }
    fact->nimber = text_whole_number(text_word(&words));
    return fact->nimber < 0 || *words ? "a land takes a nimber and no more" : NULL;
}

/* ---- Evaluating ---- */

typedef struct {
    const Lines *lines;
    uint64_t enough; /* the numbers of which one, if excluded, ends the search for the nimber */
    Fact fact;
} Evaluation;

/* Notes what the lines say of lands and a heap. Two lands that are the same cancel; of the rest,
 * all but one at most need a nimber. */
static bool evaluate_form(void *context, const Sum *sum, int heap) {
    Evaluation *evaluation = context;
    const Lines *lines = evaluation->lines;
    struct {
        const Land *land;
        uint64_t excluded;
    } open[MARKS_ROOM / 2];
    int opens = 0;
    for (int i = 0; i < sum->count; i++) {
        int number = intern_find_text(&lines->lands, &sum->lands[i]);
        Fact fact = number == UNKNOWN ? (Fact){.nimber = UNKNOWN} : lines->facts[number];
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
    evaluation->fact.nimber = opens ? UNKNOWN : heap;
    for (uint64_t rest = opens == 1 ? open[0].excluded : 0; rest; rest &= rest - 1)
        evaluation->fact.excluded |= bit(__builtin_ctzll(rest) ^ heap);
    return !opens || evaluation->fact.excluded & evaluation->enough;
}

static Fact evaluate(const Lines *lines, Sum *sum, uint64_t enough) {
    Evaluation evaluation = {lines, enough, {.nimber = UNKNOWN}};
    lemmas_each_form(lines->lemmas, sum, evaluate_form, &evaluation);
    return evaluation.fact;
}

/* Whether a fact shows that the nimber is `number` if that is `wanted`, and else that it is not. */
static bool shows(Fact fact, bool wanted, int number) {
    if (fact.nimber == UNKNOWN)
        return !wanted && fact.excluded & bit(number);
    return wanted == (fact.nimber == number);
}

/* Ends a message about a fact that does not show that. */
static void explain(FILE *why, Fact fact, bool wanted, int number) {
    if (fact.nimber == UNKNOWN)
        (void)fprintf(why, "is not shown %sto have nimber %d", wanted ? "" : "not ", number);
    else
        (void)fprintf(why, "has nimber %d", fact.nimber);
}

/* ---- Checking ---- */

typedef struct {
    const Lines *lines;
    FILE *why;
    const Land *land;
    bool negative;    /* it is a `not` line */
    int number;       /* that is said to be the nimber, or not to be */
    uint64_t enough;  /* for evaluating the children */
    uint64_t reached; /* their nimbers so far */
} Check;

/* Starts a message with what the line says. Returns false if no message is wanted. */
static bool blame(const Check *check) {
    if (!check->why)
        return false;
    text_write_land(check->why, check->land);
    (void)fprintf(check->why, " is said %sto have nimber %d, but ", check->negative ? "not " : "",
                  check->number);
    return true;
}

/* The move of a `not` line leads to its number, and no move of another line does. */
static bool check_move(void *context, const Move *move) {
    Check *check = context;
    Sum child;
    move_play(check->land, move, &child);
    Fact fact = evaluate(check->lines, &child, check->enough);
    check->reached |= bit(fact.nimber);
    if (shows(fact, check->negative, check->number))
        return true;
    if (blame(check)) {
        (void)fputs("move ", check->why);
        move_write(check->why, check->land, move);
        (void)fputs(" leads to ", check->why);
        text_write_sum(check->why, &child);
        (void)fputs(", which ", check->why);
        explain(check->why, fact, check->negative, check->number);
    }
    return false;
}

/* No child has the nimber, and some child has each smaller one. Those are mostly met on the way;
 * if not, a second pass looks at every form of each child. */
static bool check_nimber(Check *check, bool black_white) {
    for (int pass = 0; pass < 2; pass++) {
        check->enough = pass ? 0 : bit(check->number);
        if (!move_each(check->land, black_white, check_move, check))
            return false;
        if (mex(check->reached) == check->number)
            return true;
    }
    if (blame(check))
        (void)fprintf(check->why, "no move is shown to lead to nimber %d", mex(check->reached));
    return false;
}

static bool check_line(const void *context, Words words, FILE *why) {
    const Lines *lines = context;
    bool black_white = lines->lemmas->games.black_white;
    Sum sum;
    Check check = {lines, why, sum.lands, .negative = text_take(&words, "not")};
    bool holds = !text_read_land(text_word(&words), &sum);
    while (holds && *words) {
        check.number = text_whole_number(text_word(&words));
        const char *text = text_word(&words);
        Move move;
        if (!check.negative)
            return check_nimber(&check, black_white);
        holds = move_read(text, check.land, black_white, &move);
        if (holds)
            holds = check_move(&check, &move);
        else if (blame(&check))
            (void)fprintf(why, "%s is no legal move", text);
    }
    return holds;
}

static bool check_claim(const void *lines, const Claim *claim, Sum *position, FILE *why) {
    bool exact = claim->nimber >= 0 || !claim->win;
    int number = claim->nimber >= 0 ? claim->nimber : 0;
    Fact fact = evaluate(lines, position, exact ? 0 : bit(0));
    if (shows(fact, exact, number))
        return true;
    if (why) {
        (void)fprintf(why, "%s ", claim->position);
        explain(why, fact, exact, number);
    }
    return false;
}

const ProofSystem NORMAL_PLAY = {create, read_line, check_line, check_claim};

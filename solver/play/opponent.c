#include "play/opponent.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "base/random.h"
#include "game/drawing/drawing_moves.h"
#include "game/drawing/drawing_position.h"
#include "game/movegen/moves.h"

enum {
    CHILDREN_MAX = 50000, /* listing more would take seconds */
    SAMPLED_MOVES = 200,  /* tried instead, then */
    TRAPS_MAX = 40,       /* losing moves that are compared */
    REPLIES_MAX = 24,     /* replies that are tried against each */
    REPLY_BUDGET = 50,    /* expansions for each reply */
};

/* A lost game is not worth a long wait. */
#define TRAP_SECONDS 0.4

typedef struct {
    Position position;
    uint64_t shuffle;
    double promise;
} Candidate;

/* Children in random order. */
typedef struct {
    Candidate *items;
    size_t count;
} Candidates;

static int compare_candidates(const void *first, const void *second) {
    const Candidate *a = first;
    const Candidate *b = second;
    if (a->promise != b->promise)
        return a->promise > b->promise ? -1 : 1;
    return (a->shuffle > b->shuffle) - (a->shuffle < b->shuffle);
}

/* Takes over the positions and their array. */
static Candidates candidates_from(Position *positions, size_t count, uint64_t seed) {
    Candidates all = {alloc_zeroed(count + 1, sizeof *all.items), count};
    for (size_t i = 0; i < count; i++)
        all.items[i] = (Candidate){positions[i], random_next(&seed), 0};
    free(positions);
    qsort(all.items, count, sizeof *all.items, compare_candidates);
    return all;
}

static void candidates_free(Candidates *all) {
    for (size_t i = 0; i < all->count; i++)
        position_free(&all->items[i].position);
    free(all->items);
}

static Position *sample_children(const Drawing *drawing, Rules rules, uint64_t seed) {
    Position *children = alloc_zeroed(SAMPLED_MOVES, sizeof *children);
    for (size_t i = 0; i < SAMPLED_MOVES; i++) {
        Drawing after = *drawing;
        DrawingMove move;
        drawing_random_move(drawing, rules, &seed, &move);
        drawing_play(&after, &move);
        children[i] = drawing_position(&after);
    }
    return children;
}

/* Puts the likeliest losses first, and returns a child that is known to be one, or NULL. */
static const Position *rank(Oracle *oracle, Candidates *all) {
    for (size_t i = 0; i < all->count && !oracle_is_overdue(oracle); i++) {
        Candidate *child = &all->items[i];
        Outcome outcome = oracle_known(oracle, &child->position).outcome;
        if (outcome == OUTCOME_LOSS)
            return &child->position;
        child->promise = outcome == OUTCOME_WIN ? -1 : oracle_loss_chance(oracle, &child->position);
    }
    qsort(all->items, all->count, sizeof *all->items, compare_candidates);
    return NULL;
}

/* The proof of a win may not name the move: equal lands cancel unsolved, and the table and the
 * database both leave cheap facts out. So the children get ever larger budgets in turn. */
static const Position *find_loss(Oracle *oracle, Candidates *all) {
    const Position *loss = rank(oracle, all);
    if (loss || !oracle_has_time(oracle))
        return loss;
    bool open = true;
    for (uint64_t budget = 64; !loss && open; budget *= 2) {
        open = false;
        for (size_t i = 0; !loss && i < all->count && oracle_has_time(oracle); i++) {
            const Position *child = &all->items[i].position;
            Outcome outcome = oracle_solve(oracle, child, false, budget / (i + 1) + 1).outcome;
            open |= outcome == OUTCOME_UNKNOWN;
            loss = outcome == OUTCOME_LOSS ? child : NULL;
        }
    }
    return loss ? loss : rank(oracle, all);
}

/* The chance that a random reply wins `position`. An unsolved reply counts half, and one imagined
 * half of a winning reply favours the position with more to choose from. */
static double ease(Oracle *oracle, const Position *position, Rules rules, uint64_t seed) {
    Position *children = NULL;
    size_t count = 0;
    if (!position_children(position, rules, CHILDREN_MAX / 10, &children, &count))
        return 0;
    Candidates replies = candidates_from(children, count, seed);
    size_t tried = count < REPLIES_MAX ? count : REPLIES_MAX;
    double winning = 0.5;
    for (size_t i = 0; i < tried && oracle_has_time(oracle); i++) {
        Answer answer = oracle_solve(oracle, &replies.items[i].position, false, REPLY_BUDGET);
        winning += answer.outcome == OUTCOME_UNKNOWN ? 0.5 : answer.outcome == OUTCOME_LOSS;
    }
    candidates_free(&replies);
    return winning / ((double)tried + 0.5);
}

static const Position *find_trap(Oracle *oracle, const Candidates *all, Rules rules,
                                 uint64_t seed) {
    const Position *trap = &all->items[0].position;
    double least = 1;
    oracle_hurry(oracle, TRAP_SECONDS);
    for (size_t i = 0; i < all->count && i < TRAPS_MAX && oracle_has_time(oracle); i++) {
        double chance = ease(oracle, &all->items[i].position, rules, seed);
        if (chance < least && oracle_has_time(oracle)) { /* else it was cut short */
            least = chance;
            trap = &all->items[i].position;
        }
    }
    return trap;
}

Outcome opponent_choose(Oracle *oracle, const Drawing *drawing, Rules rules, uint64_t seed,
                        DrawingMove *move) {
    Position position = drawing_position(drawing);
    Position *children = NULL;
    size_t count = 0;
    if (!position_children(&position, rules, CHILDREN_MAX, &children, &count)) {
        children = sample_children(drawing, rules, seed);
        count = SAMPLED_MOVES;
    }
    Candidates all = candidates_from(children, count, seed);

    Outcome outcome = oracle_solve(oracle, &position, false, UINT64_MAX).outcome;
    const Position *child = NULL;
    if (outcome == OUTCOME_LOSS) {
        child = find_trap(oracle, &all, rules, seed);
    } else {
        child = find_loss(oracle, &all);
        outcome = child ? OUTCOME_WIN : OUTCOME_UNKNOWN;
    }
    /* Were the two move generators ever to disagree, the game goes on, and nothing is claimed. */
    if (!drawing_find_move(drawing, rules, child ? child : &all.items[0].position, move)) {
        drawing_random_move(drawing, rules, &seed, move);
        outcome = OUTCOME_UNKNOWN;
    }
    candidates_free(&all);
    position_free(&position);
    return outcome;
}

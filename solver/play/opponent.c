#include "play/opponent.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "base/random.h"
#include "game/drawing/drawing_moves.h"
#include "game/drawing/drawing_position.h"
#include "game/movegen/children.h"

enum {
    CHILDREN_BYTES = 16 << 20, /* listing more would take seconds */
    REPLIES_BYTES = 1 << 20,
    SAMPLED_MOVES = 200, /* tried where the children are too many */
    TRAPS_MAX = 40,      /* losing moves that are compared */
    REPLIES_MAX = 24,    /* replies that are tried against each */
    REPLY_BUDGET = 50,   /* expansions for each reply */
};

/* A lost game is not worth a long wait. */
#define TRAP_SECONDS 0.4

typedef struct {
    Position position;
    uint64_t shuffle;
    double loss_chance;
} Candidate;

/* Children in random order. */
typedef struct {
    Candidate *items;
    size_t count;
} Candidates;

static int compare_candidates(const void *first, const void *second) {
    const Candidate *a = first;
    const Candidate *b = second;
    if (a->loss_chance != b->loss_chance)
        return a->loss_chance > b->loss_chance ? -1 : 1;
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

static bool poll_overdue(void *computer, Error *error) {
    return !computer_is_overdue(computer) || error_set(error, STATUS_STOPPED, "the time is up");
}

/* None, if they take more than `bytes` or the time runs out. */
static Candidates list_children(Computer *computer, const Position *position, Rules rules,
                                size_t bytes, uint64_t seed) {
    WorkLimits limits = {bytes, poll_overdue, computer};
    PositionList children;
    if (!children_list(position, rules, &limits, &children, &(Error){0}))
        return (Candidates){0};
    return candidates_from(children.items, children.count, seed);
}

static Candidates sample_children(const Drawing *drawing, Rules rules, uint64_t seed) {
    Position *children = alloc_zeroed(SAMPLED_MOVES, sizeof *children);
    for (size_t i = 0; i < SAMPLED_MOVES; i++) {
        Drawing after = *drawing;
        DrawingMove move;
        drawing_random_move(drawing, rules, &seed, &move);
        drawing_play(&after, &move);
        children[i] = drawing_position(&after);
    }
    return candidates_from(children, SAMPLED_MOVES, seed);
}

static const Position *known_loss(Computer *computer, const Candidates *all) {
    for (size_t i = 0; i < all->count && !computer_is_overdue(computer); i++)
        if (computer_look_up(computer, &all->items[i].position) == OUTCOME_LOSS)
            return &all->items[i].position;
    return NULL;
}

/* Puts the likeliest losses first, and returns a child that is known to be one, or NULL. */
static const Position *rank(Computer *computer, Candidates *all) {
    for (size_t i = 0; i < all->count && !computer_is_overdue(computer); i++) {
        Candidate *child = &all->items[i];
        Outcome outcome = computer_look_up(computer, &child->position);
        if (outcome == OUTCOME_LOSS)
            return &child->position;
        child->loss_chance =
            outcome == OUTCOME_WIN ? -1 : computer_loss_chance(computer, &child->position);
    }
    qsort(all->items, all->count, sizeof *all->items, compare_candidates);
    return NULL;
}

/* The proof of a win may not name the move: equal lands cancel unsolved, and the table and the
 * database both leave cheap facts out. So the children get ever larger budgets in turn. */
static const Position *find_loss(Computer *computer, Candidates *all) {
    const Position *loss = rank(computer, all);
    if (loss || !computer_has_time(computer))
        return loss;
    bool open = true;
    for (uint64_t budget = 64; !loss && open; budget *= 2) {
        open = false;
        for (size_t i = 0; !loss && i < all->count && computer_has_time(computer); i++) {
            const Position *child = &all->items[i].position;
            Outcome outcome = computer_solve(computer, child, budget / (i + 1) + 1);
            open |= outcome == OUTCOME_UNKNOWN;
            loss = outcome == OUTCOME_LOSS ? child : NULL;
        }
    }
    return loss ? loss : rank(computer, all);
}

/* The chance that a random reply wins `position`. An unsolved reply counts half, and one imagined
 * half of a winning reply favours the position with more to choose from. */
static double winning_reply_chance(Computer *computer, const Position *position, Rules rules,
                                   uint64_t seed) {
    Candidates replies = list_children(computer, position, rules, REPLIES_BYTES, seed);
    if (!replies.items)
        return 0;
    size_t tried = replies.count < REPLIES_MAX ? replies.count : REPLIES_MAX;
    double winning = 0.5;
    for (size_t i = 0; i < tried && computer_has_time(computer); i++) {
        Outcome outcome = computer_solve(computer, &replies.items[i].position, REPLY_BUDGET);
        winning += outcome == OUTCOME_UNKNOWN ? 0.5 : outcome == OUTCOME_LOSS;
    }
    candidates_free(&replies);
    return winning / ((double)tried + 0.5);
}

/* Of moves that all lose, the one that is the hardest to answer. */
static const Position *find_trap(Computer *computer, const Candidates *all, Rules rules,
                                 uint64_t seed) {
    const Position *trap = &all->items[0].position;
    double least = 1;
    computer_hurry(computer, TRAP_SECONDS);
    for (size_t i = 0; i < all->count && i < TRAPS_MAX && computer_has_time(computer); i++) {
        double chance = winning_reply_chance(computer, &all->items[i].position, rules, seed);
        if (chance < least && computer_has_time(computer)) { /* else it was cut short */
            least = chance;
            trap = &all->items[i].position;
        }
    }
    return trap;
}

Outcome opponent_choose(Computer *computer, const Drawing *drawing, Rules rules, uint64_t seed,
                        DrawingMove *move) {
    Position position = drawing_position(drawing);
    Candidates all = list_children(computer, &position, rules, CHILDREN_BYTES, seed);
    if (!all.items)
        all = sample_children(drawing, rules, seed);

    /* The book holds the lost positions of its proofs, so a winning move is looked up first. */
    const Position *child = known_loss(computer, &all);
    Outcome outcome = child ? OUTCOME_WIN : computer_solve(computer, &position, ENGINE_NO_BUDGET);
    if (outcome == OUTCOME_LOSS) {
        child = find_trap(computer, &all, rules, seed);
    } else if (!child) {
        child = find_loss(computer, &all);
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

/* The board's computer: one engine, with the database and the book, that the server's threads use
 * in turn and against the clock. It keeps what it learns from one request to the next. All calls
 * that think come between computer_begin() and computer_end(). */
#ifndef SPROUTS_PLAY_COMPUTER_H
#define SPROUTS_PLAY_COMPUTER_H

#include "engine/engine.h"

typedef struct Computer Computer;

/* How long to think: until the deadline, or until whoever asked has gone. */
typedef struct {
    double deadline;             /* on clock_now() */
    bool (*gone)(void *context); /* may be NULL */
    void *context;
} TimeLimit;

/* A poll for WorkLimits: fails, with STATUS_STOPPED, once a TimeLimit has run out. */
bool time_limit_poll(void *limit, Error *error);

/* Takes over the store, which it only reads, and a book for each rule set. Any may be NULL. */
Computer *computer_create(Store *store, Book *const books[RULES_COUNT], size_t memory);
void computer_destroy(Computer *computer);

/* Waits for this thread's turn. False, with STATUS_STOPPED, if the time runs out first. */
bool computer_begin(Computer *computer, Rules rules, TimeLimit limit, Error *error);

/* Ends the turn. False if the database or the book failed, or facts contradicted each other: the
 * turn's answers are void, and later turns go without the one that failed; if that is unclear,
 * without the database first. A position that is too large to search is no failure: it only ends
 * the turn's time. */
bool computer_end(Computer *computer, Error *error);

/* Whether to think on. computer_hurry() leaves at most `seconds` of the turn. */
bool computer_has_time(const Computer *computer);
void computer_hurry(Computer *computer, double seconds);

/* Whether even the moment after the deadline, for picking a move from what is known, is over. */
bool computer_is_overdue(const Computer *computer);

/* Searches for the outcome, for at most `budget` expansions and while time lasts. */
Outcome computer_solve(Computer *computer, const Position *position, uint64_t budget);

/* Goes round the targets with growing budgets, up to `budget` for each in all. */
void computer_solve_all(Computer *computer, EngineTarget *targets, size_t count, uint64_t budget);

/* What the book and the search's table say, which is quick enough to ask for every child of a
 * position. computer_solve() may know more with no search. */
Outcome computer_look_up(Computer *computer, const Position *position);

/* A guess, from 0 to 1, at the chance that an open position is lost. It decides nothing. */
double computer_loss_chance(Computer *computer, const Position *position);

#endif

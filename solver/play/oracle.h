/* Answers about whole positions, from the search and the database, against the clock. It keeps
 * what it learns from one question to the next. Threads take turns: all other calls come between
 * oracle_begin() and oracle_end(). */
#ifndef SPROUTS_PLAY_ORACLE_H
#define SPROUTS_PLAY_ORACLE_H

#include "game/answer.h"
#include "store/store.h"

typedef struct Oracle Oracle;

/* How long to think: until the deadline, or until whoever asked has gone. */
typedef struct {
    double deadline;             /* on clock_now() */
    bool (*gone)(void *context); /* may be NULL */
    void *context;
} Patience;

/* Takes over `store`, which may be NULL, and only reads it. */
Oracle *oracle_create(Store *store, size_t memory);
void oracle_destroy(Oracle *oracle);

/* Waits for this thread's turn. False, with STATUS_STOPPED, if the patience runs out first. */
bool oracle_begin(Oracle *oracle, Rules rules, Patience patience, Error *error);

/* Ends the turn. False if the database failed or facts contradicted each other during it: its
 * answers are void, and later turns start afresh and without the database. A position that is too
 * large to search is no failure: it only ends the turn's time. */
bool oracle_end(Oracle *oracle, Error *error);

/* Whether to think on. oracle_hurry() leaves at most `seconds` of the turn. */
bool oracle_has_time(const Oracle *oracle);
void oracle_hurry(Oracle *oracle, double seconds);

/* Whether even the moment after the deadline, for picking a move from what is known, is over. */
bool oracle_is_overdue(const Oracle *oracle);

/* What is known without searching. */
Answer oracle_known(Oracle *oracle, const Position *position);

/* Searches for the outcome, or the nimber, for at most `budget` expansions and while time lasts. */
Answer oracle_solve(Oracle *oracle, const Position *position, bool nimber, uint64_t budget);

/* A guess, from 0 to 1, at the chance that an open position is lost. It decides nothing. */
double oracle_loss_chance(Oracle *oracle, const Position *position);

#endif

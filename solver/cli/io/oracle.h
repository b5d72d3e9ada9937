/* Answers positions for a command that asks about many: from the database, and with --solve by a
 * search that stores what it learns. A process has one Oracle at a time, and only one in all if it
 * has workers. */
#ifndef SPROUTS_CLI_IO_ORACLE_H
#define SPROUTS_CLI_IO_ORACLE_H

#include "game/answer.h"
#include "options/options.h"

typedef struct Oracle Oracle;

/* `subject` names the work in `status`, and must outlive the oracle. Without --solve, a missing
 * database is no failure: nothing is known. Returns NULL on failure. */
Oracle *oracle_open(const Options *options, Rules rules, const char *subject, Error *error);

/* With --solve, proves the outcome, or with --nimber the nimber. After a stop or a failure, which
 * oracle_close() reports, the answers are what is known without a search. */
Answer oracle_answer(Oracle *oracle, const Position *position);

/* What the search has at hand, with no more of it. */
Answer oracle_known(Oracle *oracle, const Position *position);

/* Commits what was learned. False if there was a stop or a failure. */
bool oracle_close(Oracle *oracle, Error *error);

#endif

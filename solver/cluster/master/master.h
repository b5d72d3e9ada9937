/* Rank 0's side of a run with workers: it deals out one couple at a time, passes facts on to the
 * table, the ledger and the other hosts, and notices a rank that has gone silent. */
#ifndef SPROUTS_CLUSTER_MASTER_MASTER_H
#define SPROUTS_CLUSTER_MASTER_MASTER_H

#include "cluster/net/handshake.h"
#include "engine/commit_queue.h"
#include "engine/engine.h"

typedef struct Master Master;

/* The team, the search and the ledger must outlive the master. */
Master *master_create(Handshake *team, Search *search, CommitQueue *commits, double link_timeout);

/* Dismisses the workers, unless one is lost. */
void master_destroy(Master *master);

/* Called, if set, with the open keys of each couple that is newly split. */
typedef void KeysVisitor(void *context, const Key *keys, size_t count);
void master_watch_splits(Master *master, KeysVisitor *visit, void *context);

/* Turns to a couple. Each master_turn() then reads the mail, deals, and sleeps briefly if there is
 * nothing to do. master_fact() is what is known of the couple's key. */
void master_begin(Master *master, Couple couple);
bool master_turn(Master *master, Error *error);
Fact master_fact(const Master *master);

/* Keeps the next turn from sleeping past that time. */
void master_wake_at(Master *master, double time);

/* Cancels all jobs and waits until they are back with their facts, or for `seconds` at most. With
 * `frontiers`, those of the other hosts come too, into the master's search. */
bool master_drain(Master *master, double seconds, bool frontiers, Error *error);

/* Passes a fact that did not come from a worker to the other hosts. */
void master_share(Master *master, Key key, Fact fact);

/* Reads the mail and keeps the links alive, while the caller is busy with something else. Waits
 * while the shared facts have far to go. */
bool master_poll(Master *master, Error *error);

/* Whether the shared facts have far to go. */
bool master_is_behind(const Master *master);

/* Passes the best of its search's frontier to the other hosts. */
void master_share_frontier(Master *master);

/* Gives the search the numbers of the tree, for its frontier. */
void master_advise(Master *master);

/* A signal that has stopped some worker, or 0. */
int master_signal(const Master *master);

uint64_t master_expansions(const Master *master);

/* Fills in what concerns the workers and the tree. */
void master_report(const Master *master, EngineReport *report);

#endif

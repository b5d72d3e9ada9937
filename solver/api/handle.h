/* The library's handle: its database, book and engine, and what the call under way has made. */
#ifndef SPROUTS_API_HANDLE_H
#define SPROUTS_API_HANDLE_H

#include "api/sprouts.h"
#include "engine/engine.h"
#include "game/position/position_list.h"

struct Sprouts {
    char *db; /* an absolute path, or NULL */
    bool read_only;
    EngineSetup setup; /* owns the store and the book */
    Engine *engine;    /* made when first needed, and again after a failure */
    /* Of the latest call: */
    SproutsRequest request;
    double began;
    char subject[sizeof((StoreJob *)NULL)->targets]; /* what `status` shows as the job */
    PositionList targets, children;
    Buffer blocks;  /* pointers to free */
    Buffer results; /* of SproutsAnswer or SproutsFact */
};

/* Makes one call of the library: forgets the last one's results, and runs `work`. If that fails, in
 * any way, it leaves the handle usable. `request` may be NULL. */
bool handle_call(Sprouts *solver, const SproutsRequest *request,
                 bool (*work)(void *context, Error *error), void *context, SproutsError *error);

/* Whether the call may go on. `context` is the handle. */
bool handle_poll(void *context, Error *error);

/* Opens the handle's database once more, leaving no signal handler between calls. */
Store *handle_open_store(const Sprouts *solver, StoreMode mode, Error *error);

/* Sees that there is an engine, on the database if that exists. To `record` what a search finds, it
 * creates and locks the database, unless the handle has none or only reads. */
bool handle_prepare(Sprouts *solver, bool record, Error *error);

/* Commits after a search that gave `searched` and `error`. Returns false if either failed, which a
 * search that only reached a limit has not. */
bool handle_commit(Sprouts *solver, bool searched, bool solved, Error *error);

/* The request's budget, as the engine takes it, and the limits of work beside the engine. */
uint64_t handle_budget(const Sprouts *solver);
WorkLimits handle_limits(Sprouts *solver);

/* Adds to `targets`, and returns the target until another is added; NULL on failure. With `trees`
 * it takes the sums of misere play that sprouts_facts() gives, which have no moves. */
const Position *handle_read(Sprouts *solver, const char *target, bool trees, Error *error);

/* Returns `block`, which the next call frees. */
void *handle_keep(Sprouts *solver, void *block);

void handle_add_answer(Sprouts *solver, const Position *position, Answer answer,
                       uint64_t expansions);

#endif

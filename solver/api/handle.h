/* The library's handle: its database, book and engine, and what the call under way has made. */
#ifndef SPROUTS_API_HANDLE_H
#define SPROUTS_API_HANDLE_H

#include "api/sprouts.h"
#include "engine/engine.h"
#include "game/position/position_list.h"

/* What a call gives its caller. */
typedef struct {
    Buffer items;  /* of SproutsAnswer or SproutsFact */
    Buffer blocks; /* pointers to free */
} Results;

typedef enum {
    CALL_CANONICAL,
    CALL_QUERY,
    CALL_SOLVE,
    CALL_MOVES,
    CALL_FACTS,
    CALL_CERTIFY,
    CALL_COUNT
} CallKind;

struct Sprouts {
    char *db; /* an absolute path, or NULL */
    bool read_only;
    EngineSetup setup; /* owns the store and the book */
    Engine *engine;    /* made when first needed, and again after a failure */
    Results latest[CALL_COUNT];
    /* Of the call under way: */
    SproutsRequest request;
    double began;
    char subject[sizeof((StoreJob *)NULL)->targets]; /* what `status` shows as the job */
    PositionList targets, children;
    Results made;
};

/* Makes one call of the library: runs `work`, and only then lets its results replace the latest of
 * their kind, to which its arguments may point. If it fails, in any way, the handle stays usable.
 * `request` may be NULL. */
bool handle_call(Sprouts *solver, CallKind kind, const SproutsRequest *request,
                 bool (*work)(void *context, Error *error), void *context, SproutsError *error);

/* Whether the call may go on. `context` is the handle. */
bool handle_poll(void *context, Error *error);

/* Opens the handle's database once more, leaving no signal handler between calls. */
Store *handle_open_store(Sprouts *solver, StoreMode mode, Error *error);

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

/* Returns `block`, which is freed with the call's results. */
void *handle_keep(Sprouts *solver, void *block);

void handle_add_answer(Sprouts *solver, const Position *position, Answer answer,
                       uint64_t expansions);

#endif

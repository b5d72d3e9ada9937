/* libsprouts: the solver of the game of Sprouts, in the caller's process. Compile and link with
 * `pkg-config --cflags --libs sprouts`; see library.md in the manual.
 *
 * A function that fails returns false or NULL and fills `error`, and the handle stays usable. The
 * library prints nothing, never exits, and leaves no signal handler installed. What a result points
 * to belongs to the handle, and lasts until its next call of the same function has returned. A
 * process may have any number of handles, also on one database. One thread at a time uses a handle,
 * and none does after fork(). */
#ifndef SPROUTS_API_SPROUTS_H
#define SPROUTS_API_SPROUTS_H

#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct Sprouts Sprouts;

typedef enum {
    SPROUTS_BAD_INPUT = 1, /* a target or an option is wrong, or past a limit of size */
    SPROUTS_FAILED,        /* the database or the system failed */
    SPROUTS_NO_MEMORY,
    SPROUTS_STOPPED, /* a limit of the request came before there was any result */
} SproutsCause;

typedef struct {
    SproutsCause cause;
    char message[1024];
} SproutsError;

/* Zero is the default of every field. */
typedef struct {
    const char *db;     /* a database's folder; with none, facts last as long as the handle */
    const char *rules;  /* "normal", "misere", "black-white" or "black-white-misere" */
    const char *memory; /* the most to use, such as "512M"; by default 3/4 of the machine's */
    bool book;          /* use the book of published proofs */
    bool read_only;     /* never write to `db`, which must exist; a job may be writing to it */
} SproutsOptions;

/* What to search for, and for how long. Zero is the default of every field, and means no limit. */
typedef struct {
    bool nimber;       /* the nimber is wanted, and not only the outcome */
    uint64_t budget;   /* expansions, for each position */
    double time_limit; /* seconds, for the whole call */
    /* The call ends soon after a signal handler or another thread sets this flag. */
    const volatile sig_atomic_t *stop;
} SproutsRequest;

/* For the player to move. */
typedef enum { SPROUTS_UNKNOWN, SPROUTS_WIN, SPROUTS_LOSS } SproutsOutcome;

typedef struct {
    const char *position; /* the canonical text, which is a valid target */
    SproutsOutcome outcome;
    int nimber;          /* -1 where not known, and in misere play */
    uint64_t expansions; /* that this call spent on it; 0 for a move */
} SproutsAnswer;

/* A stored fact. In misere play its "nimber" is the one heap that makes the position a loss. */
typedef struct {
    const char *position;
    SproutsOutcome outcome;
    int nimber;        /* -1 where not known */
    uint32_t excluded; /* otherwise, bit k says that it is not k */
    unsigned lives, regions;
    int64_t cost; /* it took from so many expansions to twice as many; -1 where not known */
} SproutsFact;

/* A place among the stored facts. A zeroed one is before the first. */
typedef struct {
    size_t size;
    unsigned char bytes[8192];
} SproutsCursor;

const char *sprouts_version(void);

/* The first search that needs the database creates it if need be, and takes the writer's lock until
 * sprouts_close(). Every call commits what it has learned before it returns. */
Sprouts *sprouts_open(const SproutsOptions *options, SproutsError *error);
void sprouts_close(Sprouts *solver); /* accepts NULL */

/* A target is a number of spots, such as "11", or a position, such as "0*4.A|0*4.A+*3". */
const char *sprouts_canonical(Sprouts *solver, const char *target, SproutsError *error);

/* What is known of a target, without a search. */
bool sprouts_query(Sprouts *solver, const char *target, SproutsAnswer *answer, SproutsError *error);

/* Proves a target. Reaching a limit is no failure: the answer is what is known by then, and a later
 * call goes on from there. */
bool sprouts_solve(Sprouts *solver, const char *target, const SproutsRequest *request,
                   SproutsAnswer *answer, SproutsError *error);

/* The position that each distinct move leaves, with its answer, which is proved if `solve`. A move
 * wins if it leaves a loss. Those come first, then the unknown ones. */
bool sprouts_moves(Sprouts *solver, const char *target, bool solve, const SproutsRequest *request,
                   const SproutsAnswer **moves, size_t *count, SproutsError *error);

/* The database's next facts after `cursor`, which moves past them. `count` is 0 at the end. */
bool sprouts_facts(Sprouts *solver, SproutsCursor *cursor, const SproutsFact **facts, size_t *count,
                   SproutsError *error);

/* Writes one certificate for `count` targets, and gives their answers. The file appears whole or
 * not at all, and is compressed if `path` ends in ".zst". The request's budget does not apply. */
bool sprouts_certify(Sprouts *solver, const char *const *targets, size_t count, const char *path,
                     const SproutsRequest *request, const SproutsAnswer **answers,
                     SproutsError *error);

#ifdef __cplusplus
}
#endif

#endif

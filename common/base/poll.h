/* Lets a long computation ask whether to go on, without a call or a look at the clock at each of
 * its short steps. A zeroed Poll never stops anything. */
#ifndef SPROUTS_BASE_POLL_H
#define SPROUTS_BASE_POLL_H

#include <stdbool.h>
#include <stddef.h>

/* The work between two questions: from a tenth of a millisecond to some tens. */
enum { POLL_WORK = 1 << 17 };

typedef struct {
    bool (*go_on)(void *context); /* may be NULL */
    void *context;
    size_t work;  /* since the last question */
    bool stopped; /* stays set once the answer was no */
} Poll;

/* Counts a step, and returns whether to go on. */
static inline bool poll_step(Poll *poll, size_t work) {
    poll->work += work;
    if (poll->work >= POLL_WORK) {
        poll->work = 0;
        poll->stopped = poll->stopped || (poll->go_on && !poll->go_on(poll->context));
    }
    return !poll->stopped;
}

/* The work of putting a land in canonical form, or of weighing it, by the size of its key. Past a
 * few hundred bytes it can take a tenth of a second, so each such step asks. */
static inline size_t poll_work_of_key(size_t size) {
    return size * size + 64;
}

#endif

/* The memory and the time that a caller allows a long computation outside the search. */
#ifndef SPROUTS_BASE_WORK_LIMITS_H
#define SPROUTS_BASE_WORK_LIMITS_H

#include "base/error.h"

/* A zeroed one allows anything. */
typedef struct {
    size_t memory;
    /* Called, if set, at each step. To stop the work, it fills `error` and returns false. */
    bool (*poll)(void *context, Error *error);
    void *context;
} WorkLimits;

/* What malloc() adds to a small block, at most. */
enum { MALLOC_OVERHEAD = 32 };

/* Whether to go on. */
bool work_limits_poll(const WorkLimits *limits, Error *error);

/* The same for work that holds `bytes` of what it names, such as "the moves". */
bool work_limits_check(const WorkLimits *limits, size_t bytes, const char *what, Error *error);

#endif

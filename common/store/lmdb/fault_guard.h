/* LMDB trusts its file: a damaged page makes it fault or fail an assertion. A guard turns that into
 * an error. A fault outside a guard goes to whatever handled it before. */
#ifndef SPROUTS_STORE_LMDB_FAULT_GUARD_H
#define SPROUTS_STORE_LMDB_FAULT_GUARD_H

#include "base/error.h"

typedef bool Guarded(void *context, Error *error);
typedef struct FaultGuard FaultGuard;

/* Returns what `work` does, or fails: as damage_found() does if it faults, and as alloc_guard()
 * does if memory runs out. The signal handlers are installed only while it runs. */
bool fault_guard_run(Guarded *work, void *context, Error *error);

/* Keeps the handlers installed from a hold to its release, which spares each run four system
 * calls. Holds are counted. */
void fault_guard_hold(void);
void fault_guard_release(void);

/* Ends the running work as a fault would. */
void fault_guard_escape(void);

/* Around a call into other code, whose own faults must not pass for damage. */
FaultGuard *fault_guard_suspend(void);
void fault_guard_resume(FaultGuard *guard);

/* Reports damage and its remedy. Returns false. */
bool damage_found(Error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif

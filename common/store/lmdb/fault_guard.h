/* LMDB trusts its file: a damaged page makes it fault, divide by zero or abort. A guard turns that
 * into an error. Signals raised outside a guard go to whatever handled them before. */
#ifndef SPROUTS_STORE_LMDB_FAULT_GUARD_H
#define SPROUTS_STORE_LMDB_FAULT_GUARD_H

#include "base/error.h"

typedef bool Guarded(void *context, Error *error);
typedef struct FaultGuard FaultGuard;

/* Takes over the signals of faults, unless it has them already. */
void fault_guard_install(void);

/* Returns what `work` does, or fails as damage_found() does if it faults. */
bool fault_guard_run(Guarded *work, void *context, Error *error);

/* Ends the running work as a fault would. */
void fault_guard_escape(void);

/* Around a call into other code, whose own faults must not pass for damage. */
FaultGuard *fault_guard_suspend(void);
void fault_guard_resume(FaultGuard *guard);

/* Reports damage and its remedy. Returns false. */
bool damage_found(Error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif

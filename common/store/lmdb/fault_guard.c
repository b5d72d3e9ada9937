#include "store/lmdb/fault_guard.h"

#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>

struct FaultGuard {
    sigjmp_buf escape;
};

static const int FAULTS[] = {SIGBUS, SIGSEGV, SIGFPE, SIGABRT};
enum { FAULT_COUNT = sizeof FAULTS / sizeof *FAULTS };

/* A signal handler takes no context, so these two cannot be passed to it. */
static _Thread_local FaultGuard *volatile current;
static struct sigaction earlier[FAULT_COUNT];

void fault_guard_escape(void) {
    if (current)
        siglongjmp(current->escape, 1);
}

static void on_fault(int number, siginfo_t *info, void *unused) {
    (void)unused;
    fault_guard_escape();
    for (size_t i = 0; i < FAULT_COUNT; i++) {
        if (FAULTS[i] == number)
            (void)sigaction(number, &earlier[i], NULL);
    }
    /* A fault of the processor comes again by itself, with its address. */
    if (info->si_code <= 0)
        (void)raise(number);
}

void fault_guard_install(void) {
    /* SA_NODEFER spares every guard a system call to save the signal mask. */
    struct sigaction ours = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_NODEFER};
    for (size_t i = 0; i < FAULT_COUNT; i++) {
        struct sigaction before;
        if (sigaction(FAULTS[i], &ours, &before) == 0 && before.sa_sigaction != on_fault)
            earlier[i] = before;
    }
}

bool fault_guard_run(Guarded *work, void *context, Error *error) {
    FaultGuard guard;
    FaultGuard *outer = current;
    if (sigsetjmp(guard.escape, 0)) {
        current = outer;
        return damage_found(error, "a page of its file cannot be read");
    }
    current = &guard;
    bool done = work(context, error);
    current = outer;
    return done;
}

FaultGuard *fault_guard_suspend(void) {
    FaultGuard *guard = current;
    current = NULL;
    return guard;
}

void fault_guard_resume(FaultGuard *guard) {
    current = guard;
}

bool damage_found(Error *error, const char *format, ...) {
    char cause[sizeof error->message / 2];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    return error_set(error, STATUS_FAILURE,
                     "damaged: %s; restore a snapshot, or salvage it with `sprouts repair`", cause);
}

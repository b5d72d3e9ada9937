#include "store/lmdb/fault_guard.h"

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/alloc.h"

struct FaultGuard {
    sigjmp_buf escape;
    Guarded *work;
    void *context;
};

static const int FAULTS[] = {SIGBUS, SIGSEGV};
enum { FAULT_COUNT = sizeof FAULTS / sizeof *FAULTS };

/* Signal handlers belong to the process and take no context, so this state is global too. */
static _Thread_local FaultGuard *volatile current;
static struct {
    pthread_mutex_t lock;
    unsigned holds;
    struct sigaction earlier[FAULT_COUNT];
} handlers = {.lock = PTHREAD_MUTEX_INITIALIZER};

void fault_guard_escape(void) {
    if (current)
        siglongjmp(current->escape, 1);
}

static void on_fault(int number, siginfo_t *info, void *unused) {
    (void)unused;
    fault_guard_escape();
    for (size_t i = 0; i < FAULT_COUNT; i++) {
        if (FAULTS[i] == number)
            (void)sigaction(number, &handlers.earlier[i], NULL);
    }
    /* A fault of the processor comes again by itself, with its address. */
    if (info->si_code <= 0)
        (void)raise(number);
}

void fault_guard_hold(void) {
    /* SA_NODEFER spares every guard a system call to save the signal mask. */
    struct sigaction ours = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_NODEFER};
    (void)pthread_mutex_lock(&handlers.lock);
    for (size_t i = 0; !handlers.holds && i < FAULT_COUNT; i++)
        (void)sigaction(FAULTS[i], &ours, &handlers.earlier[i]);
    handlers.holds++;
    (void)pthread_mutex_unlock(&handlers.lock);
}

void fault_guard_release(void) {
    (void)pthread_mutex_lock(&handlers.lock);
    handlers.holds--;
    for (size_t i = 0; !handlers.holds && i < FAULT_COUNT; i++) {
        struct sigaction replaced;
        if (sigaction(FAULTS[i], &handlers.earlier[i], &replaced) == 0 &&
            replaced.sa_sigaction != on_fault) /* the program has installed its own since */
            (void)sigaction(FAULTS[i], &replaced, NULL);
    }
    (void)pthread_mutex_unlock(&handlers.lock);
}

static bool catch_faults(void *context, Error *error) {
    FaultGuard *guard = context;
    if (sigsetjmp(guard->escape, 0))
        return damage_found(error, "a page of its file cannot be read");
    current = guard;
    return guard->work(guard->context, error);
}

bool fault_guard_run(Guarded *work, void *context, Error *error) {
    FaultGuard guard;
    guard.work = work;
    guard.context = context;
    FaultGuard *outer = current;
    fault_guard_hold();
    bool done = alloc_guard(catch_faults, &guard, error);
    current = outer;
    fault_guard_release();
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
    error_set(error, STATUS_FAILURE,
              "damaged: %s; restore a snapshot, or salvage it with `sprouts repair`", cause);
    error->damaged = true;
    return false;
}

#include "store/lmdb/background.h"

#include <errno.h>
#include <signal.h>
#include <time.h>

#include "store/lmdb/txn.h"

enum { SECOND_NS = 1000 * 1000 * 1000, PAUSE_NS = SECOND_NS / 2 };

bool background_start(pthread_t *thread, void *(*work)(void *context), void *context) {
    sigset_t blocked;
    sigset_t before;
    (void)sigfillset(&blocked);
    (void)sigdelset(&blocked, SIGBUS);
    (void)sigdelset(&blocked, SIGSEGV);
    (void)pthread_sigmask(SIG_BLOCK, &blocked, &before);
    bool started = pthread_create(thread, NULL, work, context) == 0;
    (void)pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

/* Returns false once the ticker is stopped. */
static bool rest(Ticker *ticker) {
    struct timespec end;
    (void)clock_gettime(CLOCK_MONOTONIC, &end);
    end.tv_sec += (end.tv_nsec + PAUSE_NS) / SECOND_NS;
    end.tv_nsec = (end.tv_nsec + PAUSE_NS) % SECOND_NS;
    (void)pthread_mutex_lock(&ticker->lock);
    for (int code = 0; ticker->running && !code;)
        code = pthread_cond_clockwait(&ticker->stopped, &ticker->lock, CLOCK_MONOTONIC, &end);
    bool running = ticker->running;
    (void)pthread_mutex_unlock(&ticker->lock);
    return running;
}

static void *keep_ticking(void *context) {
    Ticker *ticker = context;
    while (rest(ticker))
        ticker->tick(ticker->context);
    return NULL;
}

bool ticker_start(Ticker *ticker, void (*tick)(void *context), void *context, Error *error) {
    *ticker = (Ticker){.tick = tick,
                       .context = context,
                       .running = true,
                       .lock = PTHREAD_MUTEX_INITIALIZER,
                       .stopped = PTHREAD_COND_INITIALIZER};
    if (background_start(&ticker->thread, keep_ticking, ticker))
        return true;
    ticker->running = false;
    return lmdb_succeeded(EAGAIN, error);
}

void ticker_stop(Ticker *ticker) {
    if (!ticker->running)
        return;
    (void)pthread_mutex_lock(&ticker->lock);
    ticker->running = false;
    (void)pthread_cond_signal(&ticker->stopped);
    (void)pthread_mutex_unlock(&ticker->lock);
    (void)pthread_join(ticker->thread, NULL);
}

#include "thread_pool.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>

#include "intern.h"

enum { BATCH = 16, STACK_BYTES = 16 << 20, PROGRESS_SECONDS = 2 };

typedef struct {
    const Certificate *certificate;
    Share share;
    pthread_mutex_t lock; /* guards the rest */
    size_t next, failed;
    time_t started, shown;
} Pool;

/* Reports ever more rarely, so that the log of a long check stays short. */
static void show_progress(Pool *pool) {
    time_t now = time(NULL);
    if (pool->share.quiet || now - pool->shown < PROGRESS_SECONDS + (now - pool->started) / 20)
        return;
    pool->shown = now;
    (void)fprintf(stderr, "sprouts-check: at line %zu of %zu after %.0f s\n",
                  certificate_place(pool->certificate, pool->next), pool->certificate->lines_read,
                  difftime(now, pool->started));
}

static void *work(void *context) {
    Pool *pool = context;
    const Certificate *certificate = pool->certificate;
    size_t stride = (size_t)pool->share.parts;
    pthread_mutex_lock(&pool->lock);
    while (pool->next < pool->failed) {
        show_progress(pool);
        size_t at = pool->next;
        pool->next += BATCH * stride;
        size_t end = pool->next < pool->failed ? pool->next : pool->failed;
        pthread_mutex_unlock(&pool->lock);
        while (at < end && certificate_check_line(certificate, at, NULL))
            at += stride;
        pthread_mutex_lock(&pool->lock);
        if (at < end && at < pool->failed)
            pool->failed = at;
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

size_t thread_pool_check(const Certificate *certificate, Share share) {
    Pool pool = {.certificate = certificate,
                 .share = share,
                 .lock = PTHREAD_MUTEX_INITIALIZER,
                 .next = (size_t)share.part - 1,
                 .failed = certificate->count};
    pool.started = pool.shown = time(NULL);
    pthread_t *threads = memory_or_exit(calloc((size_t)share.threads, sizeof *threads));
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    /* This thread works too, and does the work of any that cannot be started. */
    int count = 0;
    while (count < share.threads - 1 &&
           pthread_create(&threads[count], &attributes, work, &pool) == 0)
        count++;
    work(&pool);
    while (count > 0)
        pthread_join(threads[--count], NULL);
    pthread_attr_destroy(&attributes);
    free(threads);
    return pool.failed;
}

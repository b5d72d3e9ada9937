#include "crew.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>

#include "catalog.h"

enum { BATCH = 16, STACK_BYTES = 16 << 20, PROGRESS_SECONDS = 2 };

typedef struct {
    const Certificate *certificate;
    Share share;
    pthread_mutex_t lock; /* guards the rest */
    size_t next, failed;
    time_t started, shown;
} Crew;

/* Reports ever more rarely, so that the log of a long check stays short. */
static void show_progress(Crew *crew) {
    time_t now = time(NULL);
    if (crew->share.quiet || now - crew->shown < PROGRESS_SECONDS + (now - crew->started) / 20)
        return;
    crew->shown = now;
    (void)fprintf(stderr, "sprouts-check: at line %zu of %zu after %.0f s\n",
                  crew->certificate->places[crew->next], crew->certificate->lines_read,
                  difftime(now, crew->started));
}

static void *work(void *context) {
    Crew *crew = context;
    const Certificate *certificate = crew->certificate;
    size_t stride = (size_t)crew->share.parts;
    pthread_mutex_lock(&crew->lock);
    while (crew->next < crew->failed) {
        show_progress(crew);
        size_t at = crew->next;
        crew->next += BATCH * stride;
        size_t end = crew->next < crew->failed ? crew->next : crew->failed;
        pthread_mutex_unlock(&crew->lock);
        while (at < end && certificate->rules->theory->check_line(certificate->lines, at, NULL))
            at += stride;
        pthread_mutex_lock(&crew->lock);
        if (at < end && at < crew->failed)
            crew->failed = at;
    }
    pthread_mutex_unlock(&crew->lock);
    return NULL;
}

size_t crew_check(const Certificate *certificate, Share share) {
    Crew crew = {.certificate = certificate,
                 .share = share,
                 .lock = PTHREAD_MUTEX_INITIALIZER,
                 .next = (size_t)share.part - 1,
                 .failed = certificate->count};
    crew.started = crew.shown = time(NULL);
    pthread_t *threads = memory_or_exit(calloc((size_t)share.threads, sizeof *threads));
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    /* This thread works too, and does the work of any that cannot be started. */
    int count = 0;
    while (count < share.threads - 1 &&
           pthread_create(&threads[count], &attributes, work, &crew) == 0)
        count++;
    work(&crew);
    while (count > 0)
        pthread_join(threads[--count], NULL);
    pthread_attr_destroy(&attributes);
    free(threads);
    return crew.failed;
}

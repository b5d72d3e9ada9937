/* The store's own threads. They leave all signals but those of faults to the program's threads. */
#ifndef SPROUTS_STORE_LMDB_BACKGROUND_H
#define SPROUTS_STORE_LMDB_BACKGROUND_H

#include <pthread.h>

#include "base/error.h"

bool background_start(pthread_t *thread, void *(*work)(void *context), void *context);

/* A thread that calls `tick` with a pause of half a second before each call. */
typedef struct {
    void (*tick)(void *context);
    void *context;
    bool running;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t stopped;
} Ticker;

bool ticker_start(Ticker *ticker, void (*tick)(void *context), void *context, Error *error);

/* Waits for a running call. Accepts a zeroed Ticker. */
void ticker_stop(Ticker *ticker);

#endif

/* Checks a certificate's lines on several threads. */
#ifndef SPROUTS_CHECK_THREAD_POOL_H
#define SPROUTS_CHECK_THREAD_POOL_H

#include "certificate.h"

typedef struct {
    int part, parts; /* the lines to check: every parts-th, starting with the part-th, from 1 */
    int threads;
    bool quiet; /* no progress on standard error */
} Share;

/* Returns the index of the first line of the share that fails; if none does, the count of lines. */
size_t thread_pool_check(const Certificate *certificate, Share share);

#endif

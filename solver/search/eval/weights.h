/* The weights of the net that orders the search. They never decide a result. */
#ifndef SPROUTS_SEARCH_EVAL_WEIGHTS_H
#define SPROUTS_SEARCH_EVAL_WEIGHTS_H

#include <stdint.h>

#include "base/error.h"
#include "search/eval/net.h"

const Weights *weights_builtin(void);

/* Checks the contents of a weights file and returns a copy, which the caller frees with free();
 * NULL with the cause if it is none. */
Weights *weights_load(const void *bytes, size_t size, Error *error);

/* Fills in the header of finished weights. */
void weights_seal(Weights *weights);

#endif

/* The --weights option, for commands that search or train in this process. */
#ifndef SPROUTS_CLI_IO_WEIGHTS_H
#define SPROUTS_CLI_IO_WEIGHTS_H

#include "options/options.h"
#include "search/eval/weights.h"

/* Reads the file. The caller frees `*weights`, which is NULL if the option is not given. */
bool weights_from_options(const Options *options, Weights **weights, Error *error);

#endif

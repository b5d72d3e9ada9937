/* The questions that the page asks, from JSON to JSON; docs/board.md lists them. The server keeps
 * no game: each question brings its own. */
#ifndef SPROUTS_PLAY_API_H
#define SPROUTS_PLAY_API_H

#include <jansson.h>

#include "play/computer.h"

typedef struct {
    json_t *body;
    Computer *computer;
    TimeLimit limit; /* the most that it may think; the body may ask for less */
} Question;

/* Returns an answer that the caller owns, or NULL with the cause. */
typedef json_t *ApiHandler(const Question *question, Error *error);

/* The handler for a path such as "/api/state", or NULL. */
ApiHandler *api_find(const char *path);

#endif

/* The parameters that order the search, from the one table in params.def. */
#ifndef SPROUTS_SEARCH_PARAMS_H
#define SPROUTS_SEARCH_PARAMS_H

#include "base/error.h"
#include "game/position/rules.h"

typedef struct {
#define PARAM(name, ...) float name;
#include "search/params.def"
#undef PARAM
} SearchParams;

SearchParams params_default(Rules rules);

/* Sets those that `text` names, as in "win_epsilon=1.5,loss_factor=3". */
bool params_parse(SearchParams *params, const char *text, Error *error);

#endif

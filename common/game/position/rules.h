/* The four rule sets. */
#ifndef SPROUTS_GAME_POSITION_RULES_H
#define SPROUTS_GAME_POSITION_RULES_H

#include <stdbool.h>

typedef enum {
    RULES_NORMAL,
    RULES_MISERE,
    RULES_BLACK_WHITE,
    RULES_BLACK_WHITE_MISERE,
    RULES_COUNT
} Rules;

/* The name that `--rules` takes. */
const char *rules_name(Rules rules);

/* False if no rule set has that name. */
bool rules_from_name(const char *name, Rules *rules);

/* Whether the player who cannot move wins. */
static inline bool rules_misere(Rules rules) {
    return rules == RULES_MISERE || rules == RULES_BLACK_WHITE_MISERE;
}

/* Whether a player may leave the new spot off. */
static inline bool rules_black_white(Rules rules) {
    return rules == RULES_BLACK_WHITE || rules == RULES_BLACK_WHITE_MISERE;
}

#endif

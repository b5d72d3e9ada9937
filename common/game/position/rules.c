#include "game/position/rules.h"

#include <string.h>

static const char *const NAMES[RULES_COUNT] = {"normal", "misere", "black-white",
                                               "black-white-misere"};

const char *rules_name(Rules rules) {
    return NAMES[rules];
}

bool rules_from_name(const char *name, Rules *rules) {
    for (Rules candidate = RULES_NORMAL; candidate < RULES_COUNT; candidate++) {
        if (strcmp(name, NAMES[candidate]) == 0) {
            *rules = candidate;
            return true;
        }
    }
    return false;
}

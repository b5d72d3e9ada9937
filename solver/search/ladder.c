#include "search/ladder.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "game/canon.h"
#include "search/shadow.h"

static void add_rung(Ladder *ladder, Position rung) {
    ladder->rungs = alloc_resize(ladder->rungs, ladder->count + 1, sizeof rung);
    ladder->rungs[ladder->count++] = rung;
}

Ladder ladder_build(const Position *target) {
    Ladder ladder = {0};
    unsigned spots = target->count == 1 ? position_start_spots(target->lands[0]) : 0;
    for (unsigned n = 5; n < spots; n++) {
        bool hard = n > 14 && n % SHADOW_PERIOD == 3;
        if (n % SHADOW_PERIOD == spots % SHADOW_PERIOD || (!hard && n <= spots / 2 + 3))
            add_rung(&ladder, position_start(n));
    }
    return ladder;
}

void ladder_free(Ladder *ladder) {
    for (size_t i = 0; i < ladder->count; i++)
        position_free(&ladder->rungs[i]);
    free(ladder->rungs);
}

#include "train/sample.h"

#include <stdlib.h>

#include "base/hash.h"
#include "game/movegen/moves.h"

enum { CHILDREN_MAX = 100000 };

Position sample_position(const Position *from, unsigned moves, Rules rules, uint64_t *seed) {
    Position position = position_copy(from);
    Position *children;
    size_t count;
    for (; moves && position_children(&position, rules, CHILDREN_MAX, &children, &count); moves--) {
        if (count) {
            position_free(&position);
            position = position_copy(&children[hash_next(seed) % count]);
        }
        for (size_t i = 0; i < count; i++)
            position_free(&children[i]);
        free(children);
    }
    return position;
}

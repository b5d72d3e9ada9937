#include "game/position/position.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "game/position/pack.h"

enum { START_SKELETON = SYMBOL_SLOT << 4 };

void position_free(Position *position) {
    for (size_t i = 0; i < position->count; i++)
        free((void *)position->lands[i].bytes);
    free(position->lands);
    *position = (Position){0};
}

void position_add(Position *position, Key land) {
    uint8_t *bytes = memcpy(alloc_resize(NULL, land.size, 1), land.bytes, land.size);
    position->lands = alloc_resize(position->lands, position->count + 1, sizeof(Key));
    size_t at = position->count++;
    /* Descending, which puts lands with untouched spots first. */
    for (; at && key_compare(position->lands[at - 1], land) < 0; at--)
        position->lands[at] = position->lands[at - 1];
    position->lands[at] = (Key){bytes, land.size};
}

Position position_replace(const Position *position, size_t index, const Key *lands, size_t count) {
    Position result = {.heap = position->heap};
    for (size_t i = 0; i < position->count; i++) {
        if (i != index)
            position_add(&result, position->lands[i]);
    }
    for (size_t i = 0; i < count; i++)
        position_add(&result, lands[i]);
    return result;
}

Position position_copy(const Position *position) {
    return position_replace(position, SIZE_MAX, NULL, 0);
}

Position position_start(unsigned spots) {
    Position start = {0};
    if (spots)
        position_add(&start, (Key){(const uint8_t[]){START_SKELETON, (uint8_t)spots}, 2});
    return start;
}

unsigned position_start_spots(Key land) {
    return land.size == 2 && land.bytes[0] == START_SKELETON ? land.bytes[1] : 0;
}

int position_compare(const Position *a, const Position *b) {
    for (size_t i = 0; i < a->count && i < b->count; i++) {
        int order = key_compare(a->lands[i], b->lands[i]);
        if (order)
            return order;
    }
    if (a->count != b->count)
        return a->count < b->count ? -1 : 1;
    return (a->heap > b->heap) - (a->heap < b->heap);
}

unsigned position_lives(const Position *position) {
    unsigned lives = 0;
    Land land;
    for (size_t i = 0; i < position->count; i++)
        lives += key_to_land(position->lands[i], &land) ? land_lives(&land) : 0;
    return lives;
}

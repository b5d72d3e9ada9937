#include "game/position/symmetry.h"

#include <string.h>

static void list_once(Symmetries *symmetries, size_t slots, const uint8_t *image) {
    size_t fixed = 0;
    while (fixed < slots && image[fixed] == fixed)
        fixed++;
    if (fixed == slots || symmetries->count > SYMMETRIES_MAX)
        return;
    for (size_t i = 0; i < symmetries->count; i++) {
        if (memcmp(symmetries->images + i * slots, image, slots) == 0)
            return;
    }
    if (symmetries->count < SYMMETRIES_MAX)
        memcpy(symmetries->images + symmetries->count * slots, image, slots);
    symmetries->count++;
}

static void list_product(Symmetries *symmetries, size_t slots, size_t first, size_t second) {
    uint8_t product[SLOTS_MAX];
    for (size_t s = 0; s < slots; s++)
        product[s] = symmetries->images[first * slots + symmetries->images[second * slots + s]];
    list_once(symmetries, slots, product);
}

void symmetries_add(Symmetries *symmetries, unsigned slots, const uint8_t *image) {
    size_t fresh = symmetries->count;
    list_once(symmetries, slots, image);
    for (; fresh < symmetries->count && symmetries->count <= SYMMETRIES_MAX; fresh++) {
        for (size_t old = 0; old <= fresh; old++) {
            list_product(symmetries, slots, fresh, old);
            list_product(symmetries, slots, old, fresh);
        }
    }
}

void symmetries_least(const uint8_t *images, unsigned count, unsigned slots, uint8_t *counts) {
    uint8_t given[SLOTS_MAX];
    memcpy(given, counts, slots);
    for (; count; count--, images += slots) {
        unsigned s = 0;
        while (s < slots && given[images[s]] == counts[s])
            s++;
        if (s == slots || given[images[s]] > counts[s])
            continue;
        for (; s < slots; s++)
            counts[s] = given[images[s]];
    }
}

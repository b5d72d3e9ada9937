/* Keys: canonical lands packed into bytes. Two lands have the same key exactly when they differ
 * only in names, order, rotation or the mirroring of regions. Outside the game and the search,
 * a key is opaque. */
#ifndef SPROUTS_GAME_POSITION_KEY_H
#define SPROUTS_GAME_POSITION_KEY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "game/position/land.h"

/* Changes whenever any land's key does. Databases record it. */
enum { KEY_FORM_VERSION = 1 };

/* No key, under any rule set, is empty or longer than this. Most are under 24 bytes. */
enum { KEY_SIZE_MAX = 8192 };

/* A view of bytes that something else owns. */
typedef struct {
    const uint8_t *bytes;
    size_t size;
} Key;

/* Unpacks a land's key, in the order in which its text is written. False if the bytes are no
 * packed land; any bytes are safe to pass. */
bool key_to_land(Key key, Land *land);

static inline bool key_equal(Key a, Key b) {
    return a.size == b.size && memcmp(a.bytes, b.bytes, a.size) == 0;
}

/* Orders keys as LMDB does: by bytes, a prefix first. */
static inline int key_compare(Key a, Key b) {
    int order = memcmp(a.bytes, b.bytes, a.size < b.size ? a.size : b.size);
    return order ? order : (a.size > b.size) - (a.size < b.size);
}

#endif

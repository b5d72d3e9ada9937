#include "game/key_text.h"

#include <stdio.h>

#include "game/misere/summands.h"

size_t key_text(Key key, char text[NOTATION_LAND_SIZE]) {
    Land land;
    if (key_to_land(key, &land))
        return notation_write_land(&land, text);
    size_t length = summands_write(key, text, NOTATION_LAND_SIZE);
    if (length)
        return length;
    text[0] = '\0';
    for (size_t i = 0; i < key.size && length + 2 < NOTATION_LAND_SIZE; i++)
        length += (size_t)sprintf(text + length, "%02x", key.bytes[i]);
    return length;
}

/* The facts that answer a target, held where no table can forget them. */
#ifndef SPROUTS_ENGINE_PINS_H
#define SPROUTS_ENGINE_PINS_H

#include "game/position/fact.h"
#include "game/position/key.h"

typedef struct {
    Key key;
    Fact fact;
    Fact stored; /* as much of it as the database has or is about to get */
    bool seen;   /* whether the database has been asked, and the table told */
} Pin;

/* Zeroed, it is empty. It owns its keys. */
typedef struct {
    Pin *items;
    size_t count, capacity;
} Pins;

void pins_free(Pins *pins);

/* The key's pin, a new one if need be; valid until the next call. */
Pin *pins_find(Pins *pins, Key key);

#endif

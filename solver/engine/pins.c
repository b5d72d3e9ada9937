#include "engine/pins.h"

#include <stdlib.h>

#include "base/alloc.h"

void pins_free(Pins *pins) {
    for (size_t i = 0; i < pins->count; i++)
        free((void *)pins->items[i].key.bytes);
    free(pins->items);
    *pins = (Pins){0};
}

Pin *pins_find(Pins *pins, Key key) {
    size_t low = 0;
    for (size_t high = pins->count; low < high;) {
        size_t middle = (low + high) / 2;
        int order = key_compare(key, pins->items[middle].key);
        if (order == 0)
            return &pins->items[middle];
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    pins->items = alloc_reserve(pins->items, &pins->capacity, pins->count + 1, sizeof(Pin));
    key.bytes = memcpy(alloc_resize(NULL, key.size, 1), key.bytes, key.size);
    Pin *pin = &pins->items[low];
    memmove(pin + 1, pin, (pins->count++ - low) * sizeof *pin);
    *pin = (Pin){.key = key};
    return pin;
}

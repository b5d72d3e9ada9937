/* Values packed into bytes and read back. All ranks run the same program, so numbers keep the
 * machine's own layout. */
#ifndef SPROUTS_ENGINE_WIRE_H
#define SPROUTS_ENGINE_WIRE_H

#include "game/position/fact.h"
#include "game/position/key.h"

/* Growing bytes. A zeroed Packer is empty; the owner frees `bytes`. */
typedef struct {
    uint8_t *bytes;
    size_t size, capacity;
} Packer;

void wire_put(Packer *packer, const void *bytes, size_t size);
void wire_put_key(Packer *packer, Key key);
void wire_put_fact(Packer *packer, Key key, Fact fact);

/* The bytes that are left to read. Reading past them gives zeros. */
typedef struct {
    const uint8_t *bytes;
    size_t size;
} Unpacker;

static inline Unpacker wire_unpack(const Packer *packer) {
    return (Unpacker){packer->bytes, packer->size};
}

void wire_get(Unpacker *unpacker, void *bytes, size_t size);

/* These return views of the unpacker's bytes. */
Unpacker wire_get_part(Unpacker *unpacker, size_t size);
Key wire_get_key(Unpacker *unpacker);

/* False at the end. */
bool wire_get_fact(Unpacker *unpacker, Key *key, Fact *fact);

#endif

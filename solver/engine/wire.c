#include "engine/wire.h"

#include "base/alloc.h"

/* A fact is its key, then its cost with this bit if it is exact, then its nimber in one byte or the
 * excluded ones in four. */
enum { EXACT_BIT = 0x80 };

_Static_assert(KEY_SIZE_MAX <= UINT16_MAX, "a key's size takes two bytes");

void wire_put(Packer *packer, const void *bytes, size_t size) {
    if (!size)
        return;
    packer->bytes = alloc_reserve(packer->bytes, &packer->capacity, packer->size + size, 1);
    memcpy(packer->bytes + packer->size, bytes, size);
    packer->size += size;
}

void wire_put_key(Packer *packer, Key key) {
    uint16_t size = (uint16_t)key.size;
    wire_put(packer, &size, sizeof size);
    wire_put(packer, key.bytes, key.size);
}

void wire_put_fact(Packer *packer, Key key, Fact fact) {
    wire_put_key(packer, key);
    uint8_t head[2] = {(uint8_t)((fact.cost & ~EXACT_BIT) | (fact.exact ? EXACT_BIT : 0)),
                       fact.nimber};
    wire_put(packer, head, fact.exact ? 2 : 1);
    if (!fact.exact)
        wire_put(packer, &fact.excluded, sizeof fact.excluded);
}

Unpacker wire_get_part(Unpacker *unpacker, size_t size) {
    Unpacker part = {unpacker->bytes, size < unpacker->size ? size : unpacker->size};
    if (part.size) {
        unpacker->bytes += part.size;
        unpacker->size -= part.size;
    }
    return part;
}

void wire_get(Unpacker *unpacker, void *bytes, size_t size) {
    Unpacker part = wire_get_part(unpacker, size);
    if (part.size && part.size == size)
        memcpy(bytes, part.bytes, size);
    else
        memset(bytes, 0, size);
}

Key wire_get_key(Unpacker *unpacker) {
    uint16_t size;
    wire_get(unpacker, &size, sizeof size);
    Unpacker part = wire_get_part(unpacker, size);
    return (Key){part.bytes, part.size};
}

bool wire_get_fact(Unpacker *unpacker, Key *key, Fact *fact) {
    *key = wire_get_key(unpacker);
    if (!unpacker->size)
        return false;
    uint8_t head;
    wire_get(unpacker, &head, sizeof head);
    *fact = (Fact){.exact = head & EXACT_BIT, .cost = (uint8_t)(head & ~EXACT_BIT)};
    size_t size = fact->exact ? sizeof fact->nimber : sizeof fact->excluded;
    if (unpacker->size < size)
        return false;
    wire_get(unpacker, fact->exact ? (void *)&fact->nimber : (void *)&fact->excluded, size);
    return true;
}

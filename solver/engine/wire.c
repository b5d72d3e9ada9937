#include "engine/wire.h"

/* A fact is its key, then its cost with this bit if it is exact, then its nimber in one byte or the
 * excluded ones in four. */
enum { EXACT_BIT = 0x80 };

_Static_assert(KEY_SIZE_MAX <= UINT16_MAX, "a key's size takes two bytes");

void wire_put_key(Buffer *buffer, Key key) {
    uint16_t size = (uint16_t)key.size;
    buffer_add(buffer, &size, sizeof size);
    buffer_add(buffer, key.bytes, key.size);
}

void wire_put_fact(Buffer *buffer, Key key, Fact fact) {
    wire_put_key(buffer, key);
    uint8_t head[2] = {(uint8_t)((fact.cost & ~EXACT_BIT) | (fact.exact ? EXACT_BIT : 0)),
                       fact.nimber};
    buffer_add(buffer, head, fact.exact ? 2 : 1);
    if (!fact.exact)
        buffer_add(buffer, &fact.excluded, sizeof fact.excluded);
}

Bytes wire_get_part(Bytes *input, size_t size) {
    Bytes part = {input->bytes, size < input->size ? size : input->size};
    if (part.size) {
        input->bytes += part.size;
        input->size -= part.size;
    }
    return part;
}

void wire_get(Bytes *input, void *bytes, size_t size) {
    Bytes part = wire_get_part(input, size);
    if (part.size && part.size == size)
        memcpy(bytes, part.bytes, size);
    else
        memset(bytes, 0, size);
}

Key wire_get_key(Bytes *input) {
    uint16_t size;
    wire_get(input, &size, sizeof size);
    Bytes part = wire_get_part(input, size);
    return (Key){part.bytes, part.size};
}

bool wire_get_fact(Bytes *input, Key *key, Fact *fact) {
    *key = wire_get_key(input);
    if (!input->size)
        return false;
    uint8_t head;
    wire_get(input, &head, sizeof head);
    *fact = (Fact){.exact = head & EXACT_BIT, .cost = (uint8_t)(head & ~EXACT_BIT)};
    size_t size = fact->exact ? sizeof fact->nimber : sizeof fact->excluded;
    if (input->size < size)
        return false;
    wire_get(input, fact->exact ? (void *)&fact->nimber : (void *)&fact->excluded, size);
    return true;
}

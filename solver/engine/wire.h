/* Keys and facts packed into bytes and read back. All ranks run the same program, so numbers keep
 * the machine's own layout. */
#ifndef SPROUTS_ENGINE_WIRE_H
#define SPROUTS_ENGINE_WIRE_H

#include "base/bytes.h"
#include "game/position/fact.h"
#include "game/position/key.h"

void wire_put_key(Buffer *buffer, Key key);
void wire_put_fact(Buffer *buffer, Key key, Fact fact);

/* The readers take from the front of `input`. Reading past its end gives zeros. */
void wire_get(Bytes *input, void *bytes, size_t size);

/* These return views of the input's bytes. */
Bytes wire_get_part(Bytes *input, size_t size);
Key wire_get_key(Bytes *input);

/* False at the end. */
bool wire_get_fact(Bytes *input, Key *key, Fact *fact);

#endif

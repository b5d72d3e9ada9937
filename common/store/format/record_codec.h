/* An entry as LMDB holds it: a record, sealed with a checksum and linked to the one before.
 *
 *   short key:  | key |                  ->                    | payload | checksum:32 | link:16 |
 *   long key:   | 240 bytes | hash:128 | -> | size:16 | key    | payload | checksum:32 | link:16 |
 *
 * The checksum covers the section, the record's key and all before it, so what is found is right.
 * The link is a hash of the preceding record's key, so what is not found was never there. */
#ifndef SPROUTS_STORE_FORMAT_RECORD_CODEC_H
#define SPROUTS_STORE_FORMAT_RECORD_CODEC_H

#include "store/format/entry.h"

enum { SEAL_KEY_MAX = 256, SEAL_VALUE_MAX = 1 << 28 };

typedef uint16_t Link;
enum { LINK_FIRST = 0 }; /* what a section's first record holds; no key hashes to it */

typedef struct {
    Key key;
    Bytes value;
} Sealed;

/* The key under which `key` is stored: itself, or a short form in `room`. */
Key record_codec_key(Key key, uint8_t room[SEAL_KEY_MAX]);

/* Writes the value of `entry`, which is stored under `stored`. */
void record_codec_value(const Entry *entry, Key stored, Link link, Buffer *value);

/* False if the record is damaged or of another section. `entry` points into the record. */
bool record_codec_open(Section section, Sealed record, Entry *entry);

/* What the record after the one with this key must hold. */
Link record_codec_link_to(Key stored);

/* Read and change the link of a sound record's value. */
Link record_codec_link(Bytes value);
void record_codec_relink(Buffer *value, Link link);

#endif

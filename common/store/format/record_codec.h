/* An entry as LMDB holds it: a record, with a checksum and a link to the record before.
 *
 *   short key:  | key |                  ->                    | payload | checksum:32 | link:16 |
 *   long key:   | 240 bytes | hash:128 | -> | size:16 | key    | payload | checksum:32 | link:16 |
 *
 * The checksum covers the table, the record's key and all before it, so what is found is right.
 * The link is a hash of the preceding record's key, so what is not found was never there. */
#ifndef SPROUTS_STORE_FORMAT_RECORD_CODEC_H
#define SPROUTS_STORE_FORMAT_RECORD_CODEC_H

#include "store/format/entry.h"

/* LMDB's named databases. The numbers seed the checksums, so they never change. Format 1 also has
 * 1 to 3, which are empty. */
typedef enum {
    TABLE_CLAIMS = 0,
    TABLE_FACTS = 4, /* + Rules */
    TABLE_COST_INDEX = 8,
    TABLE_RESUME = 9,
    TABLE_MANIFEST = 10,
    TABLE_COUNT
} Table;

static inline Table table_next(Table table) {
    return table == TABLE_CLAIMS ? TABLE_FACTS : table + 1;
}

/* LMDB cannot rename a table, so this one keeps its name in a database made in format 1. */
#define TABLE_CLAIMS_FORMAT_1 "definitions/normal"

const char *table_name(Table table);

/* TABLE_COUNT if no table has that name. */
Table table_named(Key name);

enum { RECORD_KEY_MAX = 256, RECORD_VALUE_MAX = 1 << 28 };

typedef uint16_t Link;
enum { LINK_FIRST = 0 }; /* what a table's first record holds; no key hashes to it */

typedef struct {
    Key key;
    Bytes value;
} StoredRecord;

/* The key under which `key` is stored: itself, or a short form in `room`. */
Key record_codec_key(Key key, uint8_t room[RECORD_KEY_MAX]);

/* Orders two keys as their records are ordered. */
int record_codec_compare(Key a, Key b);

/* Writes the value of `entry`, which is stored under the key `stored`. */
void record_codec_value(Table table, const Entry *entry, Key stored, Link link, Buffer *value);

/* Points the key and payload of `entry` into the record. False if that is damaged, or of another
 * table. */
bool record_codec_open(Table table, StoredRecord record, Entry *entry);

/* What the record after the one with this key must hold. */
Link record_codec_link_to(Key stored);

/* Read and change the link of a sound record's value. */
Link record_codec_link(Bytes value);
void record_codec_relink(Buffer *value, Link link);

#endif

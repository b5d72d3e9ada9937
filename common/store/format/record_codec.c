#include "store/format/record_codec.h"

#define XXH_INLINE_ALL /* keys are short, so the calls would cost as much as the hashing */
#include <xxhash.h>

enum { TRAILER = sizeof(uint32_t) + sizeof(Link) };

const char *table_name(Table table) {
    static const char *const NAMES[TABLE_COUNT] = {
        [TABLE_CLAIMS] = "claims/normal",
        [TABLE_FACTS + RULES_NORMAL] = "facts/normal",
        [TABLE_FACTS + RULES_MISERE] = "facts/misere",
        [TABLE_FACTS + RULES_BLACK_WHITE] = "facts/black-white",
        [TABLE_FACTS + RULES_BLACK_WHITE_MISERE] = "facts/black-white-misere",
        [TABLE_COST_INDEX] = "costly",
        [TABLE_RESUME] = "frontiers",
        [TABLE_MANIFEST] = "manifest",
    };
    return NAMES[table];
}

static bool is_named(Key name, const char *text) {
    return key_equal(name, (Key){(const uint8_t *)text, strlen(text)});
}

Table table_named(Key name) {
    Table table = TABLE_CLAIMS;
    while (table < TABLE_COUNT && !is_named(name, table_name(table)))
        table = table_next(table);
    return is_named(name, TABLE_CLAIMS_FORMAT_1) ? TABLE_CLAIMS : table;
}

static uint32_t checksum(Table table, Key stored, const uint8_t *bytes, size_t size) {
    XXH64_hash_t seed = XXH3_64bits_withSeed(stored.bytes, stored.size, table);
    return (uint32_t)XXH3_64bits_withSeed(bytes, size, seed);
}

Key record_codec_key(Key key, uint8_t room[RECORD_KEY_MAX]) {
    if (key.size < RECORD_KEY_MAX)
        return key;
    XXH128_canonical_t hash;
    XXH128_canonicalFromHash(&hash, XXH3_128bits(key.bytes, key.size));
    memcpy(room, key.bytes, RECORD_KEY_MAX - sizeof hash);
    memcpy(room + RECORD_KEY_MAX - sizeof hash, &hash, sizeof hash);
    return (Key){room, RECORD_KEY_MAX};
}

int record_codec_compare(Key a, Key b) {
    uint8_t rooms[2][RECORD_KEY_MAX];
    return key_compare(record_codec_key(a, rooms[0]), record_codec_key(b, rooms[1]));
}

void record_codec_value(Table table, const Entry *entry, Key stored, Link link, Buffer *value) {
    value->size = 0;
    if (stored.size == RECORD_KEY_MAX) {
        uint16_t size = (uint16_t)entry->key.size;
        buffer_add(value, &size, sizeof size);
        buffer_add(value, entry->key.bytes, size);
    }
    buffer_add(value, entry->payload.bytes, entry->payload.size);
    uint32_t sum = checksum(table, stored, value->bytes, value->size);
    buffer_add(value, &sum, sizeof sum);
    buffer_add(value, &link, sizeof link);
}

bool record_codec_open(Table table, StoredRecord record, Entry *entry) {
    if (!record.key.size || record.key.size > RECORD_KEY_MAX || record.value.size < TRAILER ||
        record.value.size > RECORD_VALUE_MAX)
        return false;
    Bytes body = {record.value.bytes, record.value.size - TRAILER};
    uint32_t sum;
    memcpy(&sum, body.bytes + body.size, sizeof sum);
    if (sum != checksum(table, record.key, body.bytes, body.size))
        return false;
    entry->key = record.key;
    entry->payload = body;
    if (record.key.size < RECORD_KEY_MAX)
        return true;
    uint16_t size;
    memcpy(&size, body.bytes, sizeof size);
    if (size > KEY_SIZE_MAX || sizeof size + size > body.size)
        return false;
    entry->key = (Key){body.bytes + sizeof size, size};
    entry->payload = (Bytes){entry->key.bytes + size, body.size - sizeof size - size};
    return true;
}

Link record_codec_link_to(Key stored) {
    return (Link)(XXH3_64bits(stored.bytes, stored.size) % UINT16_MAX + 1);
}

Link record_codec_link(Bytes value) {
    Link link;
    memcpy(&link, value.bytes + value.size - sizeof link, sizeof link);
    return link;
}

void record_codec_relink(Buffer *value, Link link) {
    memcpy(value->bytes + value->size - sizeof link, &link, sizeof link);
}

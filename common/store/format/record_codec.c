#include "store/format/record_codec.h"

#include <xxhash.h>

enum { TRAILER = sizeof(uint32_t) + sizeof(Link) };

static uint32_t checksum(Section section, Key stored, const uint8_t *bytes, size_t size) {
    XXH64_hash_t seed = XXH3_64bits_withSeed(stored.bytes, stored.size, section);
    return (uint32_t)XXH3_64bits_withSeed(bytes, size, seed);
}

Key record_codec_key(Key key, uint8_t room[SEAL_KEY_MAX]) {
    if (key.size < SEAL_KEY_MAX)
        return key;
    XXH128_canonical_t hash;
    XXH128_canonicalFromHash(&hash, XXH3_128bits(key.bytes, key.size));
    memcpy(room, key.bytes, SEAL_KEY_MAX - sizeof hash);
    memcpy(room + SEAL_KEY_MAX - sizeof hash, &hash, sizeof hash);
    return (Key){room, SEAL_KEY_MAX};
}

void record_codec_value(const Entry *entry, Key stored, Link link, Buffer *value) {
    value->size = 0;
    if (stored.size == SEAL_KEY_MAX) {
        uint16_t size = (uint16_t)entry->key.size;
        buffer_add(value, &size, sizeof size);
        buffer_add(value, entry->key.bytes, size);
    }
    buffer_add(value, entry->payload.bytes, entry->payload.size);
    uint32_t sum = checksum(entry->section, stored, value->bytes, value->size);
    buffer_add(value, &sum, sizeof sum);
    buffer_add(value, &link, sizeof link);
}

bool record_codec_open(Section section, Sealed record, Entry *entry) {
    if (!record.key.size || record.key.size > SEAL_KEY_MAX || record.value.size < TRAILER ||
        record.value.size > SEAL_VALUE_MAX)
        return false;
    Bytes body = {record.value.bytes, record.value.size - TRAILER};
    uint32_t sum;
    memcpy(&sum, body.bytes + body.size, sizeof sum);
    if (sum != checksum(section, record.key, body.bytes, body.size))
        return false;
    *entry = (Entry){section, record.key, body};
    if (record.key.size < SEAL_KEY_MAX)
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

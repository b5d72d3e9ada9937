#include "store/format/entry.h"

#include "game/position/notation.h"

enum { EXACT_BIT = 0x80, COST_BITS = 0x7F };

const char *section_name(Section section) {
    static const char *const NAMES[SECTION_COUNT] = {"definitions/normal",
                                                     "definitions/misere",
                                                     "definitions/black-white",
                                                     "definitions/black-white-misere",
                                                     "facts/normal",
                                                     "facts/misere",
                                                     "facts/black-white",
                                                     "facts/black-white-misere",
                                                     "costly",
                                                     "frontiers",
                                                     "manifest"};
    return NAMES[section];
}

Bytes entry_pack_fact(Fact fact, uint8_t room[FACT_PAYLOAD_MAX]) {
    uint32_t number = fact.exact ? fact.nimber : fact.excluded;
    size_t size = 0;
    room[size++] = (uint8_t)((fact.exact ? EXACT_BIT : 0) | (fact.cost & COST_BITS));
    do {
        room[size++] = (uint8_t)number;
        number >>= 8;
    } while (number);
    return (Bytes){room, size};
}

Fact entry_unpack_fact(Bytes payload) {
    if (!payload.size)
        return (Fact){0};
    uint32_t number = 0;
    for (size_t i = payload.size - 1; i > 0; i--)
        number = number << 8 | payload.bytes[i];
    uint8_t cost = payload.bytes[0] & COST_BITS;
    if (payload.bytes[0] & EXACT_BIT)
        return (Fact){.exact = true, .nimber = (uint8_t)number, .cost = cost};
    return (Fact){.excluded = number, .cost = cost};
}

int entry_compare(const Entry *a, const Entry *b) {
    if (a->section != b->section)
        return a->section < b->section ? -1 : 1;
    return key_compare(a->key, b->key);
}

FactMerge entry_merge(Buffer *known, const Entry *news) {
    Fact fact = entry_unpack_fact(buffer_bytes(known));
    FactMerge result = fact_merge(&fact, entry_unpack_fact(news->payload));
    uint8_t room[FACT_PAYLOAD_MAX];
    Bytes merged = entry_pack_fact(fact, room);
    buffer_set(known, merged.bytes, merged.size);
    return result;
}

bool entry_contradiction(const Entry *entry, const char *source, Bytes other,
                         const char *other_source, Error *error) {
    char key[NOTATION_LAND_SIZE];
    notation_write_key(entry->key, key);
    const char *rules = rules_name(section_rules(entry->section));
    char texts[2][FACT_TEXT_SIZE];
    return error_set(error, STATUS_FAILURE,
                     "contradiction in %s play: %s says that %.300s has %s, but %s says %s", rules,
                     source, key, fact_text(entry_unpack_fact(entry->payload), texts[0]),
                     other_source, fact_text(entry_unpack_fact(other), texts[1]));
}

#include "store/format/entry.h"

#include "game/key_text.h"

enum { EXACT_BIT = 0x80, PROVED_BIT = 0x40 };

Entry entry_of_fact(Section section, Key key, Fact fact, uint8_t room[FACT_PAYLOAD_MAX]) {
    uint32_t number = fact.exact ? fact.nimber : fact.excluded;
    size_t size = 0;
    room[size++] =
        (uint8_t)((fact.exact ? EXACT_BIT : 0) | (section == SECTION_CLAIMS ? 0 : PROVED_BIT) |
                  (fact.cost < FACT_COST_MAX ? fact.cost : FACT_COST_MAX));
    do {
        room[size++] = (uint8_t)number;
        number >>= 8;
    } while (number);
    return (Entry){section, key, {room, size}};
}

Fact entry_fact(const Entry *entry) {
    Bytes payload = entry->payload;
    if (!payload.size)
        return (Fact){0};
    uint32_t number = 0;
    for (size_t i = payload.size - 1; i > 0; i--)
        number = number << 8 | payload.bytes[i];
    uint8_t cost = payload.bytes[0] & FACT_COST_MAX;
    if (payload.bytes[0] & EXACT_BIT)
        return (Fact){.exact = true, .nimber = (uint8_t)number, .cost = cost};
    return (Fact){.excluded = number, .cost = cost};
}

bool entry_is_marked_proved(const Entry *entry) {
    return entry->payload.size && (entry->payload.bytes[0] & PROVED_BIT);
}

int entry_compare(const Entry *a, const Entry *b) {
    if (a->section != b->section)
        return a->section < b->section ? -1 : 1;
    return key_compare(a->key, b->key);
}

bool entry_contradiction(const Entry *entry, const char *source, Fact other,
                         const char *other_source, Error *error) {
    char key[NOTATION_LAND_SIZE];
    key_text(entry->key, key);
    const char *rules = rules_name(section_rules(entry->section));
    char texts[2][FACT_TEXT_SIZE];
    return error_set(error, STATUS_FAILURE,
                     "contradiction in %s play: %s says that %.300s has %s, but %s says %s", rules,
                     source, key, fact_text(entry_fact(entry), texts[0]), other_source,
                     fact_text(other, texts[1]));
}

#include "store/format/entry.h"

#include "game/key_text.h"

Entry entry_of_fact(Section section, Key key, Fact fact, uint8_t room[FACT_PAYLOAD_MAX]) {
    uint32_t number = fact.exact ? fact.nimber : fact.excluded;
    size_t size = 0;
    room[size++] = (uint8_t)((fact.exact ? FACT_EXACT_BIT : 0) |
                             (section == SECTION_CLAIMS ? 0 : FACT_PROVED_BIT) |
                             (fact.cost < FACT_COST_MAX ? fact.cost : FACT_COST_MAX));
    do {
        room[size++] = (uint8_t)number;
        number >>= 8;
    } while (number);
    return (Entry){section, key, {room, size}};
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

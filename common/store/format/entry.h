/* Entries: what the database holds, as a section, a key and a payload. */
#ifndef SPROUTS_STORE_FORMAT_ENTRY_H
#define SPROUTS_STORE_FORMAT_ENTRY_H

#include "store/types.h"

/* What an entry is. The manifest says in which of LMDB's tables each section lies. */
typedef enum {
    SECTION_FACTS,                /* + Rules */
    SECTION_CLAIMS = RULES_COUNT, /* of normal play; a settled one has an empty payload */
    SECTION_COST_INDEX,
    SECTION_RESUME, /* frontiers, histories, the journal and the write-ahead log */
    SECTION_MANIFEST,
    SECTION_COUNT
} Section;

_Static_assert(RULES_COUNT == 4 && RULES_NORMAL == 0, "another rule set needs another format");

typedef struct {
    Section section;
    Key key;
    Bytes payload;
} Entry;

/* Gets an entry that is valid during the call. To stop, it fills `error` and returns false. */
typedef bool EntryVisitor(void *context, const Entry *entry, Error *error);

static inline Section section_of_facts(Rules rules) {
    return (Section)rules;
}

/* The rule set of a section of facts or claims. */
static inline Rules section_rules(Section section) {
    return section == SECTION_CLAIMS ? RULES_NORMAL : (Rules)section;
}

/* The payload of a fact or a claim:
 *
 *   | exact:1 proved:1 cost:6 | nimber, or `excluded` in 1-4 bytes, lowest first |
 *
 * `proved` lets a salvaged record show that it is no claim. Format 1 never set it. */
enum { FACT_PAYLOAD_MAX = 5, FACT_COST_MAX = 63, FACT_EXACT_BIT = 0x80, FACT_PROVED_BIT = 0x40 };

/* An entry whose payload lies in `room`. */
Entry entry_of_fact(Section section, Key key, Fact fact, uint8_t room[FACT_PAYLOAD_MAX]);

/* An empty payload gives the empty fact. */
static inline Fact entry_fact(const Entry *entry) {
    Bytes payload = entry->payload;
    if (!payload.size)
        return (Fact){0};
    uint32_t number = 0;
    for (size_t i = payload.size - 1; i > 0; i--)
        number = number << 8 | payload.bytes[i];
    uint8_t cost = payload.bytes[0] & FACT_COST_MAX;
    if (payload.bytes[0] & FACT_EXACT_BIT)
        return (Fact){.exact = true, .nimber = (uint8_t)number, .cost = cost};
    return (Fact){.excluded = number, .cost = cost};
}

static inline bool entry_is_marked_proved(const Entry *entry) {
    return entry->payload.size && (entry->payload.bytes[0] & FACT_PROVED_BIT);
}

/* Orders by section, then by key. */
int entry_compare(const Entry *a, const Entry *b);

/* Describes a contradiction between `entry`, which is from `source`, and another fact about its
 * key. Returns false. */
bool entry_contradiction(const Entry *entry, const char *source, Fact other,
                         const char *other_source, Error *error);

#endif

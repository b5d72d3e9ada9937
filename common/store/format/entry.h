/* Entries: what the database holds, as a section, a key and a payload. */
#ifndef SPROUTS_STORE_FORMAT_ENTRY_H
#define SPROUTS_STORE_FORMAT_ENTRY_H

#include "store/store.h"

/* Each section is a named database of LMDB. The numbers seed the checksums, so they never change.
 */
typedef enum {
    SECTION_FIRST = 0, /* the first four are part of the format, and always empty */
    SECTION_FACTS = 4, /* + Rules */
    SECTION_COSTLY = 8,
    SECTION_FRONTIERS = 9,
    SECTION_MANIFEST = 10,
    SECTION_COUNT
} Section;

_Static_assert(RULES_COUNT == 4, "another rule set needs another format");

typedef struct {
    Section section;
    Key key;
    Bytes payload;
} Entry;

/* Gets an entry that is valid during the call. To stop, it fills `error` and returns false. */
typedef bool EntryVisitor(void *context, const Entry *entry, Error *error);

static inline Section section_of_facts(Rules rules) {
    return (Section)(SECTION_FACTS + (unsigned)rules);
}

static inline bool section_has_facts(Section section) {
    return section >= SECTION_FACTS && section < SECTION_COSTLY;
}

/* The rule set of a section of facts. */
static inline Rules section_rules(Section section) {
    return (Rules)((unsigned)section % RULES_COUNT);
}

const char *section_name(Section section);

/* A fact's payload:  | exact:1 cost:7 | nimber, or `excluded` in 1-4 bytes, lowest first | */
enum { FACT_PAYLOAD_MAX = 5 };
Bytes entry_pack_fact(Fact fact, uint8_t room[FACT_PAYLOAD_MAX]);
Fact entry_unpack_fact(Bytes payload);

/* Orders by section, then by key. */
int entry_compare(const Entry *a, const Entry *b);

/* Merges the payload of a fact into `known`, as fact_merge() does. */
FactMerge entry_merge(Buffer *known, const Entry *news);

/* Describes a contradiction between `entry`, which is from `source`, and another payload for its
 * key. Returns false. */
bool entry_contradiction(const Entry *entry, const char *source, Bytes other,
                         const char *other_source, Error *error);

#endif

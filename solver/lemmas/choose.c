#include "lemmas/choose.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "base/dictionary.h"
#include "base/hash.h"
#include "game/pendant/pendant.h"
#include "game/position/links.h"

enum { HEAPS_NORMAL = 4, HEAPS_MISERE = 2 };

/* The size of a pendant is a sum over its regions, of numbers that the context does not change.
 * Every replacement lowers it, so a land's simplification ends. */
typedef struct {
    uint64_t size;   /* the lives, then the moves, then a hash, from the highest bits down */
    unsigned pivots; /* a set: those that join it to their marks */
    /* Its two pivots are on boundaries that no pivots join. Only such a pendant may be replaced by
     * another such: elsewhere the regions and boundaries of the land could form a cycle. */
    bool apart;
} Shape;

static uint64_t region_size(const Land *land, const Links *links, unsigned region) {
    unsigned boundaries =
        (unsigned)(land->first_boundary[region + 1] - land->first_boundary[region]);
    uint64_t corners = land->untouched[region];
    uint64_t hash = land->untouched[region];
    for (unsigned b = land->first_boundary[region]; b < land->first_boundary[region + 1]; b++) {
        uint64_t pairs = 0;
        for (unsigned c = land->first_corner[b], before = land->first_corner[b + 1] - 1U;
             c < land->first_corner[b + 1]; before = c++) {
            unsigned ends[2] = {before, c};
            uint64_t kinds = 0;
            for (unsigned i = 0; i < 2; i++)
                kinds +=
                    1U << 2 * (links->mate[ends[i]] == ends[i] ? land->corner[ends[i]]
                                                               : 3U * links_pivot(links, ends[i]));
            pairs += hash_pair(kinds, 0);
            corners++;
        }
        hash += hash_mix(pairs);
    }
    return (corners * corners * (boundaries + land->untouched[region] + 1) << 24) +
           (hash_mix(hash) >> 44);
}

static Shape shape_of(Key key) {
    Land land;
    Links links;
    uint16_t groups[LINKS_MAX];
    (void)key_to_land(key, &land);
    links_find(&land, &links);
    for (unsigned b = 0; b < land_boundaries(&land); b++)
        groups[b] = (uint16_t)b;
    for (unsigned c = 0; c < land_corners(&land); c++)
        groups[links_root(groups, links.boundary[c])] =
            (uint16_t)links_root(groups, links.boundary[links.mate[c]]);
    Shape shape = {0};
    unsigned marks[2] = {0};
    for (unsigned r = 0; r < land.regions; r++) {
        if (!pendant_is_mark(&land, r)) {
            shape.size += region_size(&land, &links, r);
        } else if (land.regions > 1) {
            shape.pivots |= 1U << (land.untouched[r] - PENDANT_MARK);
            marks[land.untouched[r] - PENDANT_MARK] = links_root(groups, land.first_boundary[r]);
        }
    }
    shape.size += (uint64_t)land_lives(&land) << 48;
    shape.apart = shape.pivots == 3 && marks[0] != marks[1];
    return shape;
}

/* The smallest member of each class, among those whose pivots are apart and among the others. */
typedef struct {
    Classes *classes;
    Dictionary smallest; /* from a Kind to the index of a land */
} Members;

typedef struct {
    ClassId id;
    uint32_t apart;
} Kind;

static bool is_smaller(Key a, Key b) {
    uint64_t sizes[2] = {shape_of(a).size, shape_of(b).size};
    return sizes[0] < sizes[1] || (sizes[0] == sizes[1] && key_compare(a, b) < 0);
}

static void find_members(Members *members) {
    for (uint32_t i = 0; i < classes_land_count(members->classes); i++) {
        Key land = classes_land(members->classes, i);
        Shape shape = shape_of(land);
        if (!(shape.pivots & 1) || land.size > LEMMA_KEY_SIZE)
            continue;
        Kind kind = {classes_of_land(members->classes, land), shape.apart};
        Definition *known = dictionary_find(&members->smallest, &kind, sizeof kind);
        if (!known)
            dictionary_add(&members->smallest, &kind, sizeof kind, i);
        else if (is_smaller(land, classes_land(members->classes, known->value)))
            known->value = i;
    }
}

/* The smallest land that equals `marked` plus a heap, which it sets. */
static Key smallest_equal(Members *members, Key marked, unsigned heaps, unsigned *heap) {
    Key best = marked;
    ClassId id = classes_of_land(members->classes, marked);
    unsigned kinds = shape_of(marked).apart ? 2 : 1;
    for (unsigned tried = 0; tried < heaps; tried++) {
        Kind kind = {classes_add_heap(members->classes, id, tried), 0};
        for (; kind.apart < kinds; kind.apart++) {
            const Definition *member = dictionary_find(&members->smallest, &kind, sizeof kind);
            if (member && is_smaller(classes_land(members->classes, member->value), best)) {
                best = classes_land(members->classes, member->value);
                *heap = tried;
            }
        }
    }
    return best;
}

typedef struct {
    Lemma lemma; /* its replacement is not yet set */
    Lemma replacement;
} Draft;

static Lemma entry_of(Key key, unsigned heap) {
    Lemma lemma = {.size = (uint8_t)key.size, .heap = heap & UINT8_MAX};
    memcpy(lemma.pendant, key.bytes, key.size);
    return lemma;
}

static int compare_pendants(const void *a, const void *b) {
    return memcmp(a, b, LEMMA_KEY_SIZE);
}

/* Sorts by pendant, and puts a lemma before the entry of the same pendant as a replacement. */
static int compare_drafts(const void *a, const void *b) {
    const Draft *drafts[2] = {a, b};
    int order = compare_pendants(a, b);
    return order ? order
                 : !compare_pendants(a, &drafts[0]->replacement) -
                       !compare_pendants(b, &drafts[1]->replacement);
}

static LemmaTable *table_of(Draft *drafts, size_t count, unsigned lives) {
    qsort(drafts, count, sizeof *drafts, compare_drafts);
    LemmaTable *table = alloc_zeroed(1, sizeof *table + count * sizeof(Lemma));
    table->lives = lives;
    for (size_t i = 0; i < count; i++) {
        if (table->count && !compare_pendants(&drafts[i], &drafts[table->count - 1]))
            continue;
        drafts[table->count] = drafts[i];
        table->lemmas[table->count++] = drafts[i].lemma;
    }
    for (size_t i = 0; i < table->count; i++) {
        const Lemma *found = bsearch(&drafts[i].replacement, table->lemmas, table->count,
                                     sizeof *found, compare_pendants);
        table->lemmas[i].replacement = (uint32_t)(found - table->lemmas) & 0xFFFFFF;
    }
    return table;
}

LemmaTable *choose_lemmas(Classes *classes, Rules rules, const Key *marked, size_t count,
                          unsigned lives) {
    for (size_t i = 0; i < count; i++)
        (void)classes_of_land(classes, marked[i]);
    Members members = {.classes = classes};
    find_members(&members);
    Draft *drafts = alloc_zeroed(2 * count, sizeof *drafts);
    size_t drafted = 0;
    for (size_t i = 0; i < count; i++) {
        unsigned heap = 0;
        Key best = smallest_equal(&members, marked[i],
                                  rules_misere(rules) ? HEAPS_MISERE : HEAPS_NORMAL, &heap);
        if (marked[i].size > LEMMA_KEY_SIZE || shape_of(best).size == shape_of(marked[i]).size)
            continue;
        drafts[drafted++] = (Draft){entry_of(marked[i], heap), entry_of(best, 0)};
        drafts[drafted++] = (Draft){entry_of(best, 0), entry_of(best, 0)};
    }
    LemmaTable *table = table_of(drafts, drafted, lives);
    free(drafts);
    dictionary_free(&members.smallest);
    return table;
}

#include "search/eval/pool.h"

#include "game/position/pack.h"
#include "search/eval/features.h"

/* A skeleton's note. For each net it is followed by the pooled vector of the regions with no
 * untouched spots, and then by the sum of each slot's rows. */
typedef struct {
    SizeFeatures size; /* without the untouched spots */
    RegionFeatures slots[];
} Note;

static size_t note_size(unsigned slots, unsigned nets) {
    return sizeof(Note) + slots * sizeof(RegionFeatures) + nets * (1 + slots) * sizeof(Vector);
}

static Vector *vectors_of(const Skeleton *skeleton, unsigned net) {
    return (Vector *)((uint8_t *)skeleton->note + note_size(skeleton->slots, net));
}

/* Sums the rows of a region's features, all of which its setting determines, and returns the place
 * of the sums. */
static size_t sum_region(Pooler *pooler, const Features *features, unsigned index) {
    const RegionFeatures *region = &features->regions[index];
    size_t place = region->setting % POOL_REGIONS_CACHED;
    for (unsigned n = 0; pooler->settings[place] != region->setting && n < pooler->count; n++) {
        uint16_t rows[FEATURES_MAX];
        unsigned first = index ? region[-1].end : 0;
        unsigned count =
            net_rows(pooler->nets[n], features->hashes + first, region->end - first, rows);
        pooler->kernel->sum_rows(pooler->nets[n], rows, count, &pooler->regions[n][place]);
    }
    pooler->settings[place] = region->setting;
    return place;
}

static void add_note(Pooler *pooler, Key key, Skeleton *skeleton) {
    Land land;
    Features features;
    (void)pack_unpack(key, &land);
    features_of_skeleton(&land, &features);
    Note *note = skeleton->note =
        skeletons_take(pooler->skeletons, note_size(skeleton->slots, pooler->count));
    note->size = (SizeFeatures){.regions = land.regions};
    for (unsigned n = 0; n < pooler->count; n++)
        *vectors_of(skeleton, n) = (Vector){0};
    for (unsigned r = 0, slots = 0; r < land.regions; r++) {
        note->size.moves += features.regions[r].moves;
        if (land.untouched[r])
            note->slots[slots++] = features.regions[r];
        size_t place = sum_region(pooler, &features, r);
        for (unsigned n = 0; n < pooler->count; n++) {
            if (land.untouched[r])
                vectors_of(skeleton, n)[slots] = pooler->regions[n][place];
            else
                pooler->kernel->add_region(pooler->nets[n], &pooler->regions[n][place], NULL, 0,
                                           vectors_of(skeleton, n));
        }
    }
    memset(land.untouched, 0, land.regions);
    note->size.lives = land_lives(&land);
}

void pool_land(Pooler *pooler, Key land, Skeleton *skeleton, SizeFeatures *size, Vector *vectors) {
    if ((!skeleton || !skeleton->note) && (!skeletons_reserve(pooler->skeletons, 0) || !skeleton))
        skeleton = skeletons_of_key(pooler->skeletons, land);
    if (!skeleton->note)
        add_note(pooler, land, skeleton);
    const Note *note = skeleton->note;
    *size = note->size;
    for (unsigned n = 0; n < pooler->count; n++)
        vectors[n] = *vectors_of(skeleton, n);
    for (unsigned s = 0; s < skeleton->slots; s++) {
        unsigned spots = land.bytes[skeleton->size + s];
        size_features_add_spots(size, note->slots[s].moves_per_spot, spots);
        uint32_t hashes[COUNT_FEATURES];
        features_of_count(&note->slots[s], spots, hashes);
        for (unsigned n = 0; n < pooler->count; n++) {
            uint16_t rows[COUNT_FEATURES];
            unsigned count = net_rows(pooler->nets[n], hashes, COUNT_FEATURES, rows);
            pooler->kernel->add_region(pooler->nets[n], vectors_of(skeleton, n) + 1 + s, rows,
                                       count, &vectors[n]);
        }
    }
}

void pool_prefetch(const Skeleton *skeleton) {
    size_t size = skeleton->note ? note_size(skeleton->slots, 1) : 0;
    for (size_t at = 0; at < size; at += 64)
        __builtin_prefetch((const uint8_t *)skeleton->note + at);
}

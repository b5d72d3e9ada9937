#include "game/pendant/pendant.h"

/* In a spelling, a region begins with SPELL_REGION + its untouched spots. Corners follow as in a
 * Land, with letters named in order, and SPELL_BOUNDARY added to the first of each boundary. */
enum { SPELL_BOUNDARY = 0x40, SPELL_REGION = 0x80, LETTERS = CORNER_LETTER + PENDANT_HOST_CORNERS };

typedef struct {
    uint64_t pivots;     /* a set of letters */
    uint32_t neighbours; /* a set of regions */
    unsigned lives;      /* but for the pivots' */
} Region;

typedef struct {
    const Land *land;
    unsigned lives;
    PendantVisitor *visit;
    void *context;
    Region regions[PENDANT_HOST_REGIONS];
} Finder;

/* A connected set of regions. */
typedef struct {
    uint32_t regions, neighbours;
    uint64_t outer; /* the pivots that lead out of it */
    unsigned lives;
} Group;

static unsigned first_corner(const Land *land, unsigned region) {
    return land->first_corner[land->first_boundary[region]];
}

static unsigned count_bits(uint64_t set) {
    unsigned count = 0;
    for (; set; set &= set - 1)
        count++;
    return count;
}

static Region measure(const Land *land, unsigned index) {
    Region region = {0};
    for (unsigned c = first_corner(land, index), end = first_corner(land, index + 1); c < end;
         c++) {
        unsigned spot = land->corner[c];
        uint64_t letter = (uint64_t)(spot >= CORNER_LETTER) << spot;
        region.lives += (unsigned)(spot == CORNER_ONE) + (spot < CORNER_LETTER) +
                        ((region.pivots & letter) != 0);
        region.pivots ^= letter;
    }
    return region;
}

static bool is_host(const Land *land) {
    return land->regions > 1 && land->regions <= PENDANT_HOST_REGIONS &&
           land_corners(land) <= PENDANT_HOST_CORNERS;
}

unsigned pendant_room(const Land *land, unsigned region, unsigned lives) {
    if (!is_host(land))
        return 0;
    Region measured = measure(land, region);
    unsigned taken = measured.lives + count_bits(measured.pivots);
    return taken < lives ? (lives - taken) / 3 : 0;
}

/* False if the spelling is too long. */
static bool spell(const Land *land, const Group *group, Pendant *pendant) {
    uint8_t names[LETTERS] = {0, CORNER_ONE, CORNER_TWO};
    unsigned next_name = CORNER_LETTER;
    unsigned size = 0;
    unsigned pivots = 0;
    *pendant = (Pendant){.regions = group->regions};
    for (uint32_t left = group->regions; left; left &= left - 1) {
        unsigned r = (unsigned)__builtin_ctz(left);
        if (size + 1 + first_corner(land, r + 1) - first_corner(land, r) > PENDANT_SPELLING_SIZE)
            return false;
        pendant->spelling[size++] = SPELL_REGION | land->untouched[r];
        for (unsigned b = land->first_boundary[r]; b < land->first_boundary[r + 1]; b++) {
            unsigned start = size;
            for (unsigned c = land->first_corner[b]; c < land->first_corner[b + 1]; c++) {
                uint16_t spot = land->corner[c];
                bool unnamed = !names[spot];
                names[spot] = (uint8_t)(unnamed ? next_name : names[spot]);
                next_name += unnamed;
                if (group->outer >> spot & 1)
                    pendant->pivots[pivots++] = spot;
                pendant->spelling[size++] = names[spot];
            }
            pendant->spelling[start] |= SPELL_BOUNDARY;
        }
    }
    return true;
}

/* Visits each group that adds one of `candidates`, and none of `barred`, to `group`. */
static bool extend(const Finder *finder, const Group *group, uint32_t candidates, uint32_t barred) {
    for (; candidates; candidates &= candidates - 1) {
        unsigned index = (unsigned)__builtin_ctz(candidates);
        const Region *region = &finder->regions[index];
        barred |= 1U << index;
        Group larger = {group->regions | 1U << index, group->neighbours | region->neighbours,
                        group->outer ^ region->pivots,
                        group->lives + region->lives + count_bits(region->pivots & ~group->outer)};
        if (larger.lives > finder->lives)
            continue;
        uint64_t but_one = larger.outer & (larger.outer - 1);
        Pendant pendant;
        if (larger.lives > 2 && larger.outer && !(but_one & (but_one - 1)) &&
            spell(finder->land, &larger, &pendant) && !finder->visit(finder->context, &pendant))
            return false;
        if (larger.lives < finder->lives + (but_one != 0) &&
            !extend(finder, &larger, larger.neighbours & ~barred, barred))
            return false;
    }
    return true;
}

bool pendants_each(const Land *land, unsigned lives, PendantVisitor *visit, void *context) {
    if (!is_host(land))
        return true;
    Finder finder;
    finder.land = land;
    finder.lives = lives;
    finder.visit = visit;
    finder.context = context;
    uint32_t small = 0;
    unsigned slots = 0;
    for (unsigned r = 0; r < land->regions; r++) {
        Region *region = &finder.regions[r];
        *region = measure(land, r);
        region->lives += 3U * land->untouched[r];
        slots += land->untouched[r] > 0;
        small |= (uint32_t)(region->lives < lives) << r;
        for (unsigned other = 0; other < r; other++) {
            uint32_t adjacent = (finder.regions[other].pivots & region->pivots) != 0;
            finder.regions[other].neighbours |= adjacent << r;
            region->neighbours |= adjacent << other;
        }
    }
    return slots > PENDANT_HOST_SLOTS || extend(&finder, &(Group){0}, small, ~small);
}

/* These three append to a land, which starts as begin_land() leaves it. */
static void begin_land(Land *land) {
    land->regions = land->first_boundary[0] = land->first_corner[0] = 0;
}

static void add_region(Land *land, unsigned untouched) {
    land->untouched[land->regions] = (uint8_t)untouched;
    land->first_boundary[land->regions + 1] = land->first_boundary[land->regions];
    land->regions++;
}

static void add_corner(Land *land, unsigned spot, bool begins_boundary) {
    unsigned corners = land_corners(land);
    land->first_boundary[land->regions] =
        (uint16_t)(land->first_boundary[land->regions] + begins_boundary);
    land->corner[corners] = (uint16_t)spot;
    land->first_corner[land_boundaries(land)] = (uint16_t)(corners + 1);
}

Key pendant_key(const uint8_t spelling[PENDANT_SPELLING_SIZE], Form *form) {
    Land marked;
    begin_land(&marked);
    uint64_t once = 0;
    for (unsigned i = 0; i < PENDANT_SPELLING_SIZE && spelling[i]; i++) {
        unsigned value = spelling[i] % SPELL_BOUNDARY;
        if (spelling[i] & SPELL_REGION) {
            add_region(&marked, value);
        } else {
            add_corner(&marked, value, spelling[i] & SPELL_BOUNDARY);
            once ^= (uint64_t)(value >= CORNER_LETTER) << value;
        }
    }
    for (unsigned mark = PENDANT_MARK; once; once &= once - 1) {
        add_region(&marked, mark++);
        add_corner(&marked, (unsigned)__builtin_ctzll(once), true);
    }
    return canon_key(&marked, form);
}

/* `names` gives each corner of `from` its new value, or is NULL to keep them. */
static void copy_region(const Land *from, unsigned region, const uint16_t *names, Land *to) {
    unsigned boundaries = land_boundaries(to);
    unsigned corners = land_corners(to);
    for (unsigned b = from->first_boundary[region]; b < from->first_boundary[region + 1]; b++) {
        for (unsigned c = from->first_corner[b]; c < from->first_corner[b + 1]; c++)
            to->corner[corners++] = names ? names[from->corner[c]] : from->corner[c];
        to->first_corner[++boundaries] = (uint16_t)corners;
    }
    to->untouched[to->regions++] = from->untouched[region];
    to->first_boundary[to->regions] = (uint16_t)boundaries;
}

void pendant_replace(const Land *land, const Pendant *pendant, const Land *marked, Land *result) {
    uint16_t names[CORNER_LETTER + PENDANT_LIVES_MAX] = {0, CORNER_ONE, CORNER_TWO};
    for (unsigned i = 0; i < PENDANT_LIVES_MAX; i++)
        names[CORNER_LETTER + i] = (uint16_t)(CORNER_LETTER + PENDANT_HOST_CORNERS / 2 + i);
    for (unsigned r = 0; r < marked->regions; r++) {
        if (pendant_is_mark(marked, r))
            names[marked->corner[first_corner(marked, r)]] =
                pendant->pivots[marked->untouched[r] - PENDANT_MARK];
    }
    begin_land(result);
    for (unsigned r = 0; r < land->regions; r++) {
        if (!(pendant->regions >> r & 1))
            copy_region(land, r, NULL, result);
    }
    for (unsigned r = 0; r < marked->regions; r++) {
        if (!pendant_is_mark(marked, r))
            copy_region(marked, r, names, result);
    }
}

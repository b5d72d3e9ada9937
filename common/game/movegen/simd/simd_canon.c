/* The walk of canon.c, on a small land. A start is a corner and a direction, and sets of them are
 * masks: the low half forwards, the high half backwards. */
#include "game/movegen/simd/simd.h"

#ifdef SIMD_LANDS
#include <limits.h>

#include "game/movegen/simd/simd_colour.h"
#include "game/position/pack.h"

static const uint64_t FORWARDS = UINT32_MAX;
static const uint64_t EITHER_WAY = UINT64_MAX;

typedef struct {
    Lanes forwards, backwards; /* colours; a spelled corner's is -1 forwards */
    uint32_t left, region;     /* corners not yet spelled: all, and those of the current region */
    uint64_t ways;             /* the directions still open in that region */
    unsigned length, slots;
} Cursor;

typedef struct {
    uint8_t symbols[3 * SIMD_LANES];
    uint8_t slots[SIMD_REGIONS_MAX + 1]; /* a corner of each */
} Spelling;

typedef struct {
    SimdColours colours;
    Spelling now, best;
    Form *form;
    FormKnown *known;
    void *context;
    bool spelled, failed;
    /* Forks, each named by 1 + the symbols before it: where this spelling parts from the best, and
     * where the walk is to go on after a symmetry. 0 ends the walk. */
    unsigned parted, back_to;
} Walk;

/* The least starts of the next boundary, and the colours that each of them meets. */
typedef struct {
    Lanes colours;
    uint64_t starts;
    unsigned length;
} Ties;

typedef struct {
    unsigned start;
    uint64_t ways;
} Choice;

LANES_INLINE uint64_t both_ways(uint32_t corners) {
    return (uint64_t)corners << SIMD_LANES | corners;
}

/* Negates the lanes for a start that is backwards. */
LANES_INLINE Lanes directed(Lanes steps, unsigned start) {
    Lanes backwards = lanes_all(-(start / SIMD_LANES));
    return (steps ^ backwards) - backwards;
}

/* The colours that a start meets on its way round, and then zeros. */
LANES_INLINE Lanes colours_from(const Walk *walk, const Cursor *at, unsigned start, Lanes length) {
    unsigned corner = start % SIMD_LANES;
    Lanes first = lanes_all((uint8_t)walk->colours.first[corner]);
    Lanes index = lanes_all(corner) - first + directed(LANE, start);
    index += ((index < 0) & length) - ((index >= length) & length);
    Lanes colours = lanes_if(lanes_all(-(start / SIMD_LANES)), at->backwards, at->forwards);
    return lanes_pick(colours, index + first) & (LANE < length);
}

LANES_INLINE unsigned length_of(const Walk *walk, unsigned corner) {
    return (uint8_t)walk->colours.length[corner];
}

/* The earliest pivot that leads to a new region, both ways. */
LANES_INLINE uint64_t find_entry(const Cursor *at) {
    Lanes met = at->forwards - SIMD_MET;
    return both_ways(lanes_where(met == lanes_least(met)));
}

/* The starts of least colour in the boundaries of least colour among some corners. */
LANES_INLINE uint64_t find_starts(Walk *walk, const Cursor *at, uint32_t corners) {
    Lanes rank = walk->colours.rank | ~lanes_in(corners);
    Lanes others = rank != lanes_least(rank);
    /* Boundaries of one colour have one length, unless hashes collide. */
    Lanes length = lanes_all(length_of(walk, set_first(~lanes_where(others))));
    walk->failed |= lanes_where(others | (walk->colours.length == length)) != UINT32_MAX;
    Lanes forwards = at->forwards | others | lanes_all((uint8_t)~at->ways);
    Lanes backwards = at->backwards | others | lanes_all((uint8_t)(~at->ways >> SIMD_LANES));
    Lanes least = lanes_least(lanes_min(forwards, backwards));
    return (uint64_t)lanes_where(backwards == least) << SIMD_LANES | lanes_where(forwards == least);
}

LANES_INLINE Ties find_ties(Walk *walk, Cursor *at) {
    uint64_t starts;
    if (at->region || !at->length) {
        starts = find_starts(walk, at, at->length ? at->region : at->left);
        starts &= ~(both_ways(walk->colours.seconds) & starts << 1);
    } else {
        starts = find_entry(at);
        at->ways = EITHER_WAY;
    }
    Ties ties = {.length = length_of(walk, set_first(starts) % SIMD_LANES)};
    /* So short a boundary reads the same backwards. */
    starts = ties.length <= 2 ? (starts | starts >> SIMD_LANES) & FORWARDS : starts;
    ties.starts = starts & -starts;
    Lanes length = lanes_all(ties.length);
    ties.colours = colours_from(walk, at, set_first(starts), length);
    while (starts &= starts - 1) {
        Lanes colours = colours_from(walk, at, set_first(starts), length);
        uint32_t differ = ~lanes_where(colours == ties.colours);
        uint64_t less = -(uint64_t)((differ & -differ & lanes_where(colours < ties.colours)) != 0);
        ties.starts = (ties.starts & ~less) | (starts & -starts & (less | -(uint64_t)!differ));
        ties.colours = lanes_if(lanes_all((uint8_t)less), colours, ties.colours);
    }
    return ties;
}

LANES_INLINE uint32_t boundary_of(const Walk *walk, unsigned corner) {
    return (uint32_t)set_below(length_of(walk, corner)) << walk->colours.first[corner];
}

LANES_INLINE uint32_t region_of(const Walk *walk, unsigned corner) {
    return lanes_where(walk->colours.region == lanes_all((uint8_t)walk->colours.region[corner]));
}

/* Takes the first tie, with all that meet the same new pivots in turn. If there is no such pivot,
 * equal boundaries go as well. */
LANES_INLINE Choice take_choice(const Walk *walk, Ties *ties) {
    unsigned start = set_first(ties->starts);
    if (set_size(ties->starts) == 1) {
        ties->starts = 0;
        return (Choice){start, FORWARDS << (start & SIMD_LANES)};
    }
    unsigned corner = start % SIMD_LANES;
    uint64_t pivots = lanes_where(ties->colours >= SIMD_NEW);
    uint64_t none = -(uint64_t)!pivots;
    /* With pivots, only a start's mirror image in the first can be the same, and only if any other
     * lies opposite. Forward starts come first, so a backward one has no image left. */
    unsigned ahead = set_first(pivots) % SIMD_LANES;
    unsigned first = (uint8_t)walk->colours.first[corner];
    unsigned mirrored = corner - first + 2 * ahead;
    mirrored -= mirrored >= ties->length ? ties->length : 0;
    mirrored -= mirrored >= ties->length ? ties->length : 0;
    uint64_t opposite = (uint64_t)(~ties->length & 1) << ties->length / 2;
    bool mirrors = (start == corner) & !(pivots >> ahead & ~(opposite | 1));
    uint64_t mirror = (uint64_t)mirrors << (SIMD_LANES + first + mirrored);
    uint64_t same = (uint64_t)1 << start | mirror | (both_ways(boundary_of(walk, corner)) & none);
    same &= ties->starts;
    uint64_t ways = (same & FORWARDS ? FORWARDS : 0) | (same & ~FORWARDS ? ~FORWARDS : 0);
    ties->starts &= ~(same | (both_ways(region_of(walk, corner)) & ways & none));
    return (Choice){start, ways};
}

/* Writes a boundary's symbols, and gives the mates of its pivots their places as colours. */
LANES_INLINE void spell(Walk *walk, Cursor *at, const Ties *ties, Choice choice) {
    unsigned corner = choice.start % SIMD_LANES;
    unsigned enters = !at->region;
    unsigned slot = enters & walk->colours.slots >> corner;
    walk->now.slots[at->slots] = (uint8_t)corner;
    at->slots += slot;
    walk->now.symbols[at->length++] = (uint8_t)(SYMBOL_BOUNDARY + enters + slot);

    Lanes length = lanes_all(ties->length);
    Lanes colours = ties->colours;
    Lanes bracket = SYMBOL_OPEN - (colours - CORNER_LETTER + LANE >= length);
    Lanes symbols = lanes_if((colours >= CORNER_LETTER) & (colours < SIMD_MET), bracket, colours);
    lanes_store(walk->now.symbols + at->length,
                lanes_if(colours >= SIMD_NEW, lanes_all(SYMBOL_PIVOT), symbols));

    Lanes first = lanes_all((uint8_t)walk->colours.first[corner]);
    Lanes met = walk->colours.beyond == first;
    Lanes place = directed(walk->colours.mate - lanes_all(corner), choice.start);
    place += ((place < 0) & length) + lanes_all(SIMD_MET + at->length);
    Lanes spelled = (walk->colours.first == first) | (at->forwards < 0);
    at->forwards = lanes_if(met, place, at->forwards) | spelled;
    at->backwards = lanes_if(met, place, at->backwards);
    at->length += ties->length;
    at->left &= ~boundary_of(walk, corner);
    at->region = region_of(walk, corner) & at->left;
    at->ways = ties->length <= 2 ? at->ways : choice.ways;
}

/* pack_skeleton(), or 0 if a pivot is far. */
LANES_INLINE size_t pack(const uint8_t *symbols, unsigned length, uint8_t *bytes) {
    uint8_t halves[2 * SIMD_LANES];
    uint64_t open = 0;
    uint64_t met = 0;
    for (unsigned i = 0; i < sizeof halves; i += SIMD_LANES) {
        Lanes part = lanes_load(symbols + i) & (LANE < lanes_all(length - i));
        open |= (uint64_t)lanes_where(part == SYMBOL_PIVOT) << i;
        met |= (uint64_t)lanes_where(part >= SIMD_MET) << i;
        lanes_store(halves + i, part);
    }
    bool far = false;
    for (; met; met &= met - 1) {
        unsigned place = symbols[set_first(met)] - (unsigned)SIMD_MET;
        unsigned symbol = SYMBOL_AGAIN + set_size(open & set_below(place));
        open ^= (uint64_t)1 << place;
        far |= symbol >= SYMBOL_FAR;
        halves[set_first(met)] = (uint8_t)symbol;
    }
    lanes_store(bytes, lanes_pair(lanes_load(halves), lanes_load(halves + SIMD_LANES)));
    return far ? 0 : length / 2 + 1;
}

LANES_INLINE void keep_best(Walk *walk, const Cursor *at) {
    Form *form = walk->form;
    form->size = pack(walk->now.symbols, at->length, form->bytes);
    form->slots = at->slots;
    memcpy(form->bytes + form->size, walk->now.slots, sizeof walk->now.slots);
    form->symmetries.count = 0;
    walk->best = walk->now;
    walk->spelled = true;
    walk->parted = UINT_MAX;
    walk->failed = !form->size;
    if (!walk->failed && walk->known(walk->context, form))
        walk->back_to = 0;
}

LANES_CODE static void note_symmetry(Walk *walk, unsigned slots) {
    walk->back_to = walk->parted;
    if (slots < 2)
        return;
    uint8_t slot_of[SIMD_REGIONS_MAX];
    uint8_t image[SIMD_REGIONS_MAX];
    for (unsigned s = 0; s < slots; s++)
        slot_of[walk->colours.region[walk->best.slots[s]]] = (uint8_t)s;
    for (unsigned s = 0; s < slots; s++)
        image[s] = slot_of[walk->colours.region[walk->now.slots[s]]];
    symmetries_add(&walk->form->symmetries, slots, image);
}

/* Spells the rest of the land in every way that could be the least. */
LANES_CODE static void finish(Walk *walk, const Cursor *from) {
    Cursor at = *from;
    while (at.left) {
        Ties ties = find_ties(walk, &at);
        if (walk->failed)
            return;
        Choice choice = take_choice(walk, &ties);
        for (unsigned fork = at.length + 1; ties.starts; choice = take_choice(walk, &ties)) {
            Cursor next = at;
            spell(walk, &next, &ties, choice);
            finish(walk, &next);
            if (walk->back_to < fork || walk->failed)
                return;
            walk->back_to = UINT_MAX;
            walk->parted = fork < walk->parted ? fork : walk->parted;
        }
        spell(walk, &at, &ties, choice);
    }
    int order = walk->spelled ? memcmp(walk->now.symbols, walk->best.symbols, at.length) : -1;
    if (order < 0)
        keep_best(walk, &at);
    else if (order == 0)
        note_symmetry(walk, at.slots);
}

LANES_CODE bool simd_canon(const SimdLand *land, Form *form, FormKnown *known, void *context) {
    Walk walk;
    walk.now = (Spelling){.symbols = {SYMBOL_SLOT}};
    walk.form = form;
    walk.known = known;
    walk.context = context;
    walk.spelled = false;
    walk.failed = !simd_colours(land, &walk.colours);
    walk.back_to = walk.parted = UINT_MAX;
    Cursor at = {.forwards = walk.colours.colour[0],
                 .backwards = walk.colours.colour[1],
                 .left = walk.colours.corners,
                 .ways = EITHER_WAY};
    at.length = at.slots = !at.left; /* a start is spelled already */
    finish(&walk, &at);
    return !walk.failed;
}
#endif

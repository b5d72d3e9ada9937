/* A walk spells a land region by region: it enters each through the pivot that first led there,
 * and takes the region's other boundaries by colour. Where colours tie, it tries every choice and
 * keeps the least spelling. Two choices that spell the same reveal a symmetry, and then the rest of
 * the second need not be tried (McKay and Piperno, arXiv 1301.1493). */
#include "game/position/canon.h"

#include <limits.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "game/position/colour.h"
#include "game/position/pack.h"

enum {
    FORWARDS = 1,
    BACKWARDS = 2,
    EITHER_WAY = FORWARDS | BACKWARDS,
    SYMBOLS_MAX = 2 * LINKS_MAX,
    /* Two starts of a boundary are SAME only if it has at most two pivots, and so few ties. */
    SAME_WITHIN = 4,
    /* The spellings that may fail before ties are pruned; see keep_least_subtrees(). */
    MISSES_FEW = 64,
    MISSES_REFINED = 4096,
};

/* Where to start a boundary. A region's direction stays open while its boundaries read the same
 * both ways: `ways` holds those still possible after this one. */
typedef struct {
    uint16_t corner;
    uint8_t backwards;
    uint8_t ways;
} Choice;

typedef struct {
    unsigned steps;          /* boundaries spelled */
    unsigned length;         /* symbols written */
    unsigned entered, found; /* regions begun, and regions met */
    unsigned left, ways;     /* of the current region: boundaries to go, directions open */
    bool ahead;              /* less than the best spelling already */
} Cursor;

typedef enum { LESS, GREATER, TIED, SAME } Order;

typedef struct {
    const Land *land;
    bool counted, refined;
    unsigned back_to; /* after a symmetry: the step at which to go on */
    Form *form;
    FormKnown *known;
    void *context;
    bool done;
    unsigned misses, leaves; /* spellings given up, and finished */
    bool subtree_only;       /* see keep_least_subtrees() */
    Order last_subtree;      /* how its spelling compares with the best before it */
    Links links;
    Colours colours;
    bool spelled[LINKS_MAX];   /* of a boundary */
    bool met[LINKS_MAX];       /* of a region */
    uint16_t entry[LINKS_MAX]; /* the corner at which each region is entered, in order */
    uint16_t place[LINKS_MAX]; /* of a spelled corner, among the symbols */
    uint16_t orbit[LINKS_MAX]; /* a forest of the boundaries that symmetries exchange */
    Choice path[LINKS_MAX], best_path[LINKS_MAX];
    Choice ties[2 * LINKS_MAX];
    uint16_t symbols[SYMBOLS_MAX], best[SYMBOLS_MAX];
    unsigned length, slots;
    uint16_t best_slots[SLOTS_MAX];
} Walk;

typedef struct {
    unsigned first, end;
} Span;

static Span span_of(const Walk *walk, unsigned corner) {
    const uint16_t *first = walk->land->first_corner + walk->links.boundary[corner];
    return (Span){first[0], first[1]};
}

static unsigned advance(Span span, unsigned corner, bool backwards) {
    unsigned next = corner + 1 == span.end ? span.first : corner + 1;
    unsigned previous = (corner == span.first ? span.end : corner) - 1;
    return backwards ? previous : next;
}

static unsigned region_of(const Walk *walk, unsigned corner) {
    return walk->links.region[walk->links.boundary[corner]];
}

/* A corner's colour, or for a pivot that is spelled already, where. */
static uint64_t colour_of(const Walk *walk, unsigned corner, bool backwards) {
    unsigned mate = walk->links.mate[corner];
    if (walk->spelled[walk->links.boundary[mate]])
        return (uint64_t)walk->place[mate] << COLOUR_BITS;
    return walk->colours.corner[corner][backwards];
}

/* Compares two choices by their colours. SAME is a tie that meets the same pivots in turn. */
static Order compare(const Walk *walk, Choice a, Choice b) {
    Span a_span = span_of(walk, a.corner);
    Span b_span = span_of(walk, b.corner);
    unsigned length = a_span.end - a_span.first;
    if (length != b_span.end - b_span.first)
        return length < b_span.end - b_span.first ? LESS : GREATER;
    Order tie = SAME;
    for (unsigned i = a.corner, j = b.corner; length; length--) {
        uint64_t x = colour_of(walk, i, a.backwards);
        uint64_t y = colour_of(walk, j, b.backwards);
        if (x != y)
            return x < y ? LESS : GREATER;
        if (i != j && (x & COLOUR_PIVOT) == COLOUR_PIVOT)
            tie = TIED;
        i = advance(a_span, i, a.backwards);
        j = advance(b_span, j, b.backwards);
    }
    return tie;
}

/* Offers a choice to the `count` least so far, and returns their new number. */
static unsigned offer(Walk *walk, unsigned count, Choice choice) {
    unsigned boundary = walk->links.boundary[choice.corner];
    for (unsigned i = count; i-- > 0 && count - i <= SAME_WITHIN;) {
        Order order = compare(walk, choice, walk->ties[i]);
        if (order == GREATER)
            return count;
        if (order == LESS) {
            count = 0;
            break;
        }
        if (walk->links.boundary[walk->ties[i].corner] != boundary)
            break;
        if (order == SAME) {
            walk->ties[i].ways |= choice.ways;
            return count;
        }
    }
    walk->ties[count] = choice;
    return count + 1;
}

static unsigned offer_corner(Walk *walk, unsigned count, unsigned corner, unsigned ways) {
    Span span = span_of(walk, corner);
    if (span.end - span.first <= 2 && !walk->refined) {
        Choice choice = {(uint16_t)corner, false, (uint8_t)ways};
        walk->ties[count] = choice;
        return count ? offer(walk, count, choice) : 1;
    }
    if (ways & FORWARDS)
        count = offer(walk, count, (Choice){(uint16_t)corner, false, FORWARDS});
    if (ways & BACKWARDS)
        count = offer(walk, count, (Choice){(uint16_t)corner, true, BACKWARDS});
    return count;
}

/* Offers the corners of least colour. The boundary's pivots are all new, so no colour has been
 * replaced by a place. */
static unsigned offer_boundary(Walk *walk, unsigned count, unsigned boundary, unsigned ways) {
    Span span = {walk->land->first_corner[boundary], walk->land->first_corner[boundary + 1]};
    uint64_t(*colour)[2] = walk->colours.corner;
    unsigned way = ways == BACKWARDS;
    unsigned other = ways != FORWARDS;
    uint64_t least = UINT64_MAX;
    for (unsigned c = span.first; c < span.end; c++) {
        least = colour[c][way] < least ? colour[c][way] : least;
        least = colour[c][other] < least ? colour[c][other] : least;
    }
    for (unsigned c = span.first; c < span.end; c++) {
        if (colour[c][way] == least || colour[c][other] == least)
            count = offer_corner(walk, count, c, ways);
    }
    return count;
}

/* Equal boundaries with no pivot, in one region, may be spelled in any order: keeps one. */
static unsigned drop_equal_boundaries(Walk *walk, unsigned count) {
    unsigned kept = 0;
    for (unsigned i = 0; i < count; i++) {
        Choice choice = walk->ties[i];
        bool equal = false;
        for (unsigned j = kept > 2 ? kept - 2 : 0; j < kept && !equal; j++) {
            Choice other = walk->ties[j];
            equal = other.ways == choice.ways && compare(walk, choice, other) == SAME &&
                    region_of(walk, other.corner) == region_of(walk, choice.corner);
        }
        if (!equal)
            walk->ties[kept++] = choice;
    }
    return kept;
}

/* Lists the least ways to start one of the boundaries `first`..`end` that are not yet spelled. */
static unsigned choose_boundary(Walk *walk, unsigned first, unsigned end, unsigned ways) {
    uint64_t least = UINT64_MAX;
    for (unsigned b = first; b < end; b++) {
        uint64_t colour = walk->spelled[b] ? UINT64_MAX : walk->colours.boundary[b];
        least = colour < least ? colour : least;
    }
    unsigned count = 0;
    unsigned boundaries = 0;
    for (unsigned b = first; b < end; b++) {
        if (walk->spelled[b] || walk->colours.boundary[b] != least)
            continue;
        boundaries++;
        count = offer_boundary(walk, count, b, ways);
    }
    return boundaries > 1 ? drop_equal_boundaries(walk, count) : count;
}

/* Lists the choices for the next step in `ties`; none once the land is spelled. */
static unsigned choose(Walk *walk, const Cursor *at) {
    if (!at->steps)
        return choose_boundary(walk, 0, land_boundaries(walk->land), EITHER_WAY);
    if (at->left) {
        const uint16_t *first =
            walk->land->first_boundary + region_of(walk, walk->entry[at->entered - 1]);
        return choose_boundary(walk, first[0], first[1], at->ways);
    }
    if (at->entered == at->found)
        return 0;
    return offer_corner(walk, 0, walk->entry[at->entered], EITHER_WAY);
}

/* Queues a corner's region unless it has been met, and returns how many have been. */
static unsigned meet_region(Walk *walk, unsigned found, unsigned corner) {
    bool *met = &walk->met[region_of(walk, corner)];
    walk->entry[found] = (uint16_t)corner;
    found += !*met;
    *met = true;
    return found;
}

static uint16_t begin_boundary(Walk *walk, Cursor *at, unsigned corner) {
    if (at->left) {
        at->left--;
        return SYMBOL_BOUNDARY;
    }
    at->found = meet_region(walk, at->found, corner);
    const Land *land = walk->land;
    unsigned region = region_of(walk, corner);
    at->entered++;
    at->left = land->first_boundary[region + 1] - land->first_boundary[region] - 1U;
    if (!land->untouched[region])
        return SYMBOL_REGION;
    return walk->counted ? (uint16_t)(SYMBOL_COUNTED + land->untouched[region]) : SYMBOL_SLOT;
}

/* Spells one boundary. False if the spelling can no longer be the least. */
static bool spell(Walk *walk, Cursor *at, Choice choice) {
    unsigned from = at->length;
    unsigned length = from;
    walk->symbols[length++] = begin_boundary(walk, at, choice.corner);
    Span span = span_of(walk, choice.corner);
    unsigned step = choice.backwards ? UINT_MAX : 1;
    unsigned last = choice.backwards ? span.first : span.end - 1;
    unsigned again = choice.backwards ? span.end - 1 : span.first;
    unsigned found = at->found;
    for (unsigned c = choice.corner, left = span.end - span.first; left; left--) {
        unsigned symbol = walk->colours.corner[c][choice.backwards] & COLOUR_PIVOT;
        if (symbol == COLOUR_PIVOT) {
            unsigned mate = walk->links.mate[c];
            symbol = walk->spelled[walk->links.boundary[mate]]
                         ? (unsigned)SYMBOL_MET + walk->place[mate]
                         : SYMBOL_PIVOT;
            found = meet_region(walk, found, mate);
            walk->place[c] = (uint16_t)length;
        } else if (symbol >= CORNER_LETTER) {
            symbol = symbol - CORNER_LETTER < left ? SYMBOL_OPEN : SYMBOL_CLOSE;
        }
        walk->symbols[length++] = (uint16_t)symbol;
        c = c == last ? again : c + step;
    }
    at->found = found;
    walk->spelled[walk->links.boundary[choice.corner]] = true;
    walk->path[at->steps++] = choice;
    at->ways = choice.ways;
    at->length = length;
    for (unsigned i = from; i < length && !at->ahead; i++) {
        if (walk->symbols[i] > walk->best[i]) {
            walk->misses++;
            return false;
        }
        at->ahead = walk->symbols[i] < walk->best[i];
    }
    return true;
}

static void undo(Walk *walk, const Cursor *now, const Cursor *then) {
    for (unsigned i = then->steps; i < now->steps; i++)
        walk->spelled[walk->links.boundary[walk->path[i].corner]] = false;
    for (unsigned i = then->found; i < now->found; i++)
        walk->met[region_of(walk, walk->entry[i])] = false;
}

static unsigned list_slots(const Walk *walk, uint16_t *regions) {
    unsigned slots = 0;
    for (unsigned i = 0; i < walk->land->regions; i++) {
        unsigned region = region_of(walk, walk->entry[i]);
        if (walk->land->untouched[region])
            regions[slots++] = (uint16_t)region;
    }
    return slots;
}

static unsigned steps_shared(const Walk *walk, unsigned limit) {
    unsigned steps = 0;
    while (steps < limit && !memcmp(&walk->path[steps], &walk->best_path[steps], sizeof(Choice)))
        steps++;
    return steps;
}

static void write_form(Walk *walk) {
    Form *form = walk->form;
    form->size = pack_skeleton(walk->best, walk->length, form->bytes);
    form->slots = walk->slots;
    for (unsigned s = 0; s < walk->slots; s++)
        form->bytes[form->size + s] = walk->land->untouched[walk->best_slots[s]];
    form->symmetries.count = 0;
    walk->done = walk->known && walk->known(walk->context, form);
}

static void keep_best(Walk *walk, const Cursor *at) {
    walk->length = at->length;
    memcpy(walk->best, walk->symbols, at->length * sizeof *walk->best);
    memcpy(walk->best_path, walk->path, at->steps * sizeof *walk->path);
    walk->last_subtree = LESS;
    if (walk->subtree_only)
        return;
    walk->slots = list_slots(walk, walk->best_slots);
    write_form(walk);
    for (unsigned b = 0; walk->refined && b < at->steps; b++)
        walk->orbit[b] = (uint16_t)b;
}

static void note_symmetry(Walk *walk, const Cursor *at) {
    walk->back_to = steps_shared(walk, at->steps);
    if (walk->subtree_only) {
        walk->last_subtree = walk->last_subtree == LESS ? LESS : TIED;
        return;
    }
    for (unsigned i = walk->back_to; walk->refined && i < at->steps; i++) {
        unsigned root = links_root(walk->orbit, walk->links.boundary[walk->path[i].corner]);
        walk->orbit[root] =
            (uint16_t)links_root(walk->orbit, walk->links.boundary[walk->best_path[i].corner]);
    }
    if (walk->slots < 2)
        return;
    uint16_t regions[SLOTS_MAX];
    uint8_t slot_of[LINKS_MAX];
    uint8_t image[SLOTS_MAX];
    unsigned slots = list_slots(walk, regions);
    for (unsigned s = 0; s < slots; s++)
        slot_of[walk->best_slots[s]] = (uint8_t)s;
    for (unsigned s = 0; s < slots; s++)
        image[s] = slot_of[regions[s]];
    symmetries_add(&walk->form->symmetries, slots, image);
}

/* Whether a symmetry that keeps the steps so far maps an earlier choice's boundary to this one's.
 * Only on the best path do all the symmetries found keep those steps. */
static bool is_image(Walk *walk, const Cursor *at, const Choice *choices, unsigned index) {
    if (!index || walk->subtree_only || steps_shared(walk, at->steps) < at->steps)
        return false;
    unsigned boundary = walk->links.boundary[choices[index].corner];
    for (unsigned i = 0; walk->links.boundary[choices[i].corner] != boundary; i++) {
        if (links_root(walk->orbit, walk->links.boundary[choices[i].corner]) ==
            links_root(walk->orbit, boundary))
            return true;
    }
    return false;
}

static void finish(Walk *walk, Cursor *at);

static void try_choice(Walk *walk, const Cursor *at, Choice choice) {
    Cursor next = *at;
    if (spell(walk, &next, choice)) {
        ColourUndo *pinned = NULL;
        if (walk->refined)
            pinned = colours_pin(walk->land, &walk->links, walk->links.boundary[choice.corner],
                                 walk->place, &walk->colours);
        finish(walk, &next);
        if (pinned)
            colours_restore(pinned, &walk->colours);
    }
    undo(walk, &next, at);
}

/* Tied boundaries of one region lead to separate subtrees of the land, which may differ only far
 * on in the spelling; trying every combination would take exponential time. Putting a lesser
 * subtree first always gives a lesser spelling. So this spells each choice's subtree alone, and of
 * the choices that leave the same directions open, keeps the least. Returns the new count.
 *
 * Refined colours depend on places in the whole spelling, so there the result may in theory depend
 * on how the land was written, though it is always a spelling of that land. But refinement leaves
 * such ties almost only in lands that no plane holds. */
static unsigned keep_least_subtrees(const Walk *walk, Cursor at, Choice *choices, unsigned count) {
    Walk *alone = memcpy(alloc_resize(NULL, 1, sizeof *alone), walk, sizeof *alone);
    alone->subtree_only = true;
    at.left = 1;
    at.entered = at.found;
    unsigned least[EITHER_WAY + 1] = {0}; /* by `ways`: the first choice with the least subtree */
    for (unsigned ways = FORWARDS; ways <= EITHER_WAY; ways++) {
        at.ahead = true;
        for (unsigned i = 0; i < count; i++) {
            if (choices[i].ways != ways)
                continue;
            alone->back_to = UINT_MAX;
            alone->last_subtree = GREATER;
            try_choice(alone, &at, choices[i]);
            at.ahead = false;
            least[ways] = alone->last_subtree == LESS ? i : least[ways];
            choices[i].ways = alone->last_subtree == GREATER ? 0 : choices[i].ways;
        }
    }
    free(alone);
    unsigned kept = 0;
    for (unsigned i = 0; i < count; i++) {
        if (choices[i].ways && i >= least[choices[i].ways])
            choices[kept++] = choices[i];
    }
    return kept;
}

static void try_ties(Walk *walk, Cursor at, unsigned count) {
    Choice few[16];
    Choice *choices = count <= 16 ? few : alloc_resize(NULL, count, sizeof *choices);
    for (unsigned i = 0; i < count; i++)
        choices[i] = walk->ties[i];
    bool pruned = false;
    unsigned failed =
        0; /* a bit for each `ways` whose choices, equal since the pruning, all fail */
    for (unsigned i = 0; i < count && walk->back_to >= at.steps && !walk->done; i++) {
        walk->back_to = UINT_MAX;
        if (!pruned && at.left && walk->misses > (walk->refined ? MISSES_REFINED : MISSES_FEW)) {
            pruned = true;
            count = i + keep_least_subtrees(walk, at, choices + i, count - i);
        }
        if (failed >> choices[i].ways & 1 || (walk->refined && is_image(walk, &at, choices, i)))
            continue;
        unsigned leaves = walk->leaves;
        try_choice(walk, &at, choices[i]);
        failed |= (unsigned)(pruned && walk->leaves == leaves) << choices[i].ways;
        at.ahead = false; /* if it was, the best spelling now starts like this one */
    }
    if (walk->back_to >= at.steps)
        walk->back_to = UINT_MAX;
    if (choices != few)
        free(choices);
}

/* Spells the rest of the land in every way that could be the least. */
static void finish(Walk *walk, Cursor *at) {
    for (unsigned count; (count = choose(walk, at)) != 0;) {
        bool starts_group = at->left || !at->steps;
        if (count > 1 || (walk->refined && starts_group)) {
            try_ties(walk, *at, count);
            return;
        }
        if (!spell(walk, at, walk->ties[0]))
            return;
    }
    if (walk->subtree_only) { /* subtrees differ in length, and a region follows each */
        uint16_t other = walk->best[at->length];
        walk->symbols[at->length++] = SYMBOL_REGION;
        if (!at->ahead && other < SYMBOL_REGION)
            return;
        at->ahead = at->ahead || other > SYMBOL_REGION;
    }
    walk->leaves++;
    if (at->ahead)
        keep_best(walk, at);
    else
        note_symmetry(walk, at);
}

static void spell_least(const Land *land, bool counted, Form *form, FormKnown *known,
                        void *context) {
    Walk walk;
    walk.land = land;
    walk.counted = counted;
    walk.refined = land->regions > SKETCHED_REGIONS_MAX;
    walk.back_to = UINT_MAX;
    walk.form = form;
    walk.known = known;
    walk.context = context;
    walk.done = walk.subtree_only = false;
    walk.misses = walk.leaves = 0;
    if (!land_boundaries(land)) { /* a start */
        walk.length = walk.slots = 1;
        walk.best[0] = SYMBOL_SLOT;
        walk.best_slots[0] = 0;
        write_form(&walk);
        return;
    }
    links_find(land, &walk.links);
    colours_sketch(land, &walk.links, counted, &walk.colours);
    if (walk.refined)
        colours_refine(land, &walk.links, &walk.colours);
    memset(walk.spelled, 0, land_boundaries(land));
    memset(walk.met, 0, land->regions);
    finish(&walk, &(Cursor){.ahead = true});
}

void canon_skeleton(const Land *land, Form *form, FormKnown *known, void *context) {
    spell_least(land, false, form, known, context);
}

Key canon_key(const Land *land, Form *form) {
    spell_least(land, false, form, NULL, NULL);
    if (form->symmetries.count > SYMMETRIES_MAX) {
        /* Too many to try. A walk that also spells the counts puts every copy of the land in one
         * order, and from one order the skeleton's walk gives one vector of counts. */
        Land ordered;
        spell_least(land, true, form, NULL, NULL);
        (void)pack_unpack((Key){form->bytes, form->size + form->slots}, &ordered);
        spell_least(&ordered, false, form, NULL, NULL);
    } else {
        symmetries_least(form->symmetries.images, form->symmetries.count, form->slots,
                         form->bytes + form->size);
    }
    return (Key){form->bytes, form->size + form->slots};
}

#include "lemma.h"

#include <stdlib.h>
#include <string.h>

#include "isomorphism.h"
#include "reduce.h"

/* Lemmas may undo each other, so their use on one position is bounded. */
enum { STEPS_MAX = 100000, DEPTH_MAX = 4000, LAND_CORNERS_MAX = 1000 };
enum { PENDANT_TEXT_MAX = 200, HEAP_MAX = 15, CORNERS_MAX = 2 * PENDANT_LIVES_MAX };

typedef struct Lemma {
    Land *replacement;
    int heap;
    struct Lemma *next;
} Lemma;

/* ---- Finding pendants ---- */

/* A pendant of a land: regions that meet the others only at one or two pivots. */
typedef struct {
    const Land *land;
    int ends[PIVOTS]; /* their corners in the pendant; equal if there is one */
    int count;
    int starts[CORNERS_MAX + 1]; /* the first corner of each region */
} Cut;

static bool is_inside(const Cut *cut, int corner) {
    const Corner *corners = cut->land->corners;
    int at = 0;
    while (at < cut->count && corners[cut->starts[at]].region != corners[corner].region)
        at++;
    return at < cut->count;
}

/* Finds the regions within the cut's ends. False if they are no pendant, or too large a one. */
static bool find_regions(Cut *cut, int most_corners) {
    const Land *land = cut->land;
    cut->count = 1;
    cut->starts[0] = land_region_start(land, cut->ends[0]);
    for (int region = 0, corners = 0; region < cut->count; region++) {
        int end = land_region_end(land, cut->starts[region]);
        for (int at = cut->starts[region]; at < end; at++) {
            int twin = land->corners[at].twin;
            if (++corners > most_corners || land->corners[at].lives > PENDANT_LIVES_MAX)
                return false;
            if (at != cut->ends[0] && at != cut->ends[1] && !is_inside(cut, twin))
                cut->starts[cut->count++] = land_region_start(land, twin);
        }
    }
    return is_inside(cut, cut->ends[1]) && !is_inside(cut, land->corners[cut->ends[0]].twin) &&
           !is_inside(cut, land->corners[cut->ends[1]].twin);
}

static bool is_pivot(const Land *land, int corner) {
    return land->corners[land->corners[corner].twin].region != land->corners[corner].region;
}

/* A hash that pendants share if they are the same. It only saves comparing others. */
static uint16_t shape_of(const Cut *cut) {
    uint32_t shape = 0;
    for (int region = 0; region < cut->count; region++) {
        uint32_t sum = 0;
        int end = land_region_end(cut->land, cut->starts[region]);
        for (int at = cut->starts[region]; at < end; at++) {
            sum += cut->land->corners[at].lives * 1009U +
                   land_starts_boundary(cut->land, at) * 101U + is_pivot(cut->land, at) * 11U +
                   (at == cut->ends[0] || at == cut->ends[1]) + 30011U;
        }
        shape += sum * sum * sum;
    }
    return (uint16_t)(shape % 65521);
}

/* ---- Reading ---- */

typedef struct {
    Land *land;
    int pivots, lives;
} Pendant;

/* Gives X, and Y if it is there, a marker each. With `swap` Y gets the first of the two. */
static const char *read_pendant(const char *text, bool swap, Pendant *pendant) {
    if (!text || strlen(text) > PENDANT_TEXT_MAX || strchr(text, '+'))
        return "`lemma` takes two pendants and a heap";
    pendant->pivots = strchr(text, 'Y') ? 2 : 1;
    swap &= pendant->pivots == 2;
    char marked[2 * PENDANT_TEXT_MAX];
    char *end = stpcpy(marked, text);
    for (int pivot = 0; pivot < pendant->pivots; pivot++) {
        end += sprintf(end, "|0*%d.%c", MARKER_SPOTS + pivot, 'X' + (pivot ^ swap));
        pendant->lives -= UNTOUCHED * (MARKER_SPOTS + pivot);
    }
    Sum sum;
    const char *fault = text_read_land(marked, &sum);
    if (fault)
        return fault;
    pendant->land = memory_copy_land(sum.lands);
    for (int at = 0; at < sum.lands->size; at++)
        pendant->lives += land_spot(sum.lands, at) == at ? sum.lands->corners[at].lives : 0;
    return pendant->lives > PENDANT_LIVES_MAX ? "a pendant has more than 20 lives" : NULL;
}

/* Leaves the two lands, where it got so far, for the caller to free. */
static const char *read_lemma(const Lemmas *lemmas, Words words, bool swap, Pendant sides[2],
                              int *heap) {
    sides[0] = sides[1] = (Pendant){0};
    for (int side = 0; side < 2; side++) {
        const char *fault = read_pendant(text_word(&words), swap, &sides[side]);
        if (fault)
            return fault;
    }
    *heap = text_whole_number(text_word(&words));
    if (*heap < 0 || *heap > (lemmas->games.misere ? 1 : HEAP_MAX) || *words)
        return "a lemma ends in a heap of at most 15, or 1 in misere play";
    if (sides[0].pivots != sides[1].pivots)
        return "the two sides of a lemma have different pivots";
    /* Or else a line could rest on itself. */
    return sides[1].lives > sides[0].lives ? "the replacement has more lives" : NULL;
}

static void note_shape(Lemmas *lemmas, const Land *pendant) {
    Cut cut = {.land = pendant, .ends = {UNKNOWN}};
    int corners = 0;
    for (int at = 0; at < pendant->size; at++) {
        bool inside = pendant_marker(pendant, at) == UNKNOWN;
        corners += inside;
        if (inside && pendant_marker(pendant, pendant->corners[at].twin) != UNKNOWN) {
            cut.ends[0] = cut.ends[0] == UNKNOWN ? at : cut.ends[0];
            cut.ends[1] = at;
        }
    }
    lemmas->most_corners = corners > lemmas->most_corners ? corners : lemmas->most_corners;
    if (corners && find_regions(&cut, corners))
        lemmas->shapes[shape_of(&cut)] = true;
}

static void add_lemma(Lemmas *lemmas, const Land *pendant, const Land *replacement, int heap) {
    note_shape(lemmas, pendant);
    int number = intern_find_land(&lemmas->pendants, pendant);
    if (number == UNKNOWN) {
        lemmas->lemmas = memory_grow(lemmas->lemmas, lemmas->pendants.count, sizeof(Lemma *));
        number = intern_add(&lemmas->pendants, pendant->hash, memory_copy_land(pendant));
        lemmas->lemmas[number] = NULL;
    }
    Lemma **link = &lemmas->lemmas[number];
    while (*link && !same_land((*link)->replacement, replacement))
        link = &(*link)->next;
    if (!*link) {
        *link = memory_or_exit(malloc(sizeof **link));
        **link = (Lemma){memory_copy_land(replacement), heap, NULL};
    }
}

const char *lemmas_read(Lemmas *lemmas, Words words) {
    const char *fault = NULL;
    for (int swap = 0; swap < 2 && !fault; swap++) {
        Pendant sides[2];
        int heap = 0;
        fault = read_lemma(lemmas, words, swap, sides, &heap);
        if (!fault)
            add_lemma(lemmas, sides[0].land, sides[1].land, heap);
        free(sides[0].land);
        free(sides[1].land);
    }
    return fault;
}

bool lemmas_check(Lemmas *lemmas, Words words) {
    Pendant sides[2];
    int heap = 0;
    bool holds = !read_lemma(lemmas, words, false, sides, &heap) &&
                 pendant_equals(&lemmas->games, sides[0].land, sides[1].land, heap);
    free(sides[0].land);
    free(sides[1].land);
    return holds;
}

/* ---- Using ---- */

static void copy_regions(RawPosition *raw, const Cut *cut, bool inside) {
    raw_begin(raw, cut->land);
    for (int at = 0; at < cut->land->size; at++) {
        if (is_inside(cut, at) == inside)
            raw_copy_corner(raw, cut->land, at, land_spot(cut->land, at));
    }
}

/* This and the next are kept out of the recursion, which has no room for their large frames. */
__attribute__((noinline)) static const Lemma *find_lemmas(const Lemmas *lemmas, const Cut *cut) {
    RawPosition raw;
    copy_regions(&raw, cut, true);
    for (int pivot = 0; pivot <= (cut->ends[0] != cut->ends[1]); pivot++) {
        raw_mark(&raw, raw_spot(&raw, UNTOUCHED * (MARKER_SPOTS + pivot)));
        raw_mark(&raw, END_BOUNDARY);
        raw_mark(&raw, land_spot(cut->land, cut->ends[pivot]));
        raw_mark(&raw, END_BOUNDARY);
        raw_mark(&raw, END_REGION);
    }
    if (!raw_is_forest(&raw))
        return NULL;
    Sum sum;
    reduce_position(&raw, &sum);
    int number = sum.count == 1 ? intern_find_land(&lemmas->pendants, sum.lands) : UNKNOWN;
    return number == UNKNOWN ? NULL : lemmas->lemmas[number];
}

/* A new land with the replacement in the pendant's place; NULL if that gives no single land. */
__attribute__((noinline)) static Land *replace(const Cut *cut, const Land *replacement) {
    RawPosition raw;
    copy_regions(&raw, cut, false);
    int first = raw.spots;
    for (int at = 0; at < replacement->size; at++) {
        raw_spot(&raw, replacement->corners[at].lives);
        int pivot = pendant_marker(replacement, replacement->corners[at].twin);
        if (pendant_marker(replacement, at) == UNKNOWN)
            raw_copy_corner(&raw, replacement, at,
                            pivot == UNKNOWN ? first + land_spot(replacement, at)
                                             : land_spot(cut->land, cut->ends[pivot]));
    }
    if (!raw_is_forest(&raw))
        return NULL;
    Sum sum;
    reduce_position(&raw, &sum);
    return sum.count == 1 ? memory_copy_land(sum.lands) : NULL;
}

typedef struct {
    const Lemmas *lemmas;
    Sum *position;
    FormVisitor *visit;
    void *context;
    int steps, depth;
} Rewriter;

static bool rewrite(Rewriter *rewriter, int first, int heap);

static bool rewrite_at(Rewriter *rewriter, int index, const Cut *cut, int heap) {
    bool done = false;
    const Lemma *lemma = find_lemmas(rewriter->lemmas, cut);
    for (; lemma && !done; lemma = lemma->next) {
        Land *land = replace(cut, lemma->replacement);
        if (land) {
            rewriter->position->lands[index] = *land;
            rewriter->depth++;
            done = rewrite(rewriter, index, heap ^ lemma->heap);
            rewriter->depth--;
            rewriter->position->lands[index] = *cut->land;
        }
        free(land);
    }
    return done;
}

/* Visits the position, and tries each lemma at each place in the lands from `first` on. Returns
 * true to stop. */
static bool rewrite(Rewriter *rewriter, int first, int heap) {
    bool done = rewriter->visit(rewriter->context, rewriter->position, heap) ||
                ++rewriter->steps > STEPS_MAX || rewriter->depth > DEPTH_MAX;
    for (int index = first; index < rewriter->position->count && !done; index++) {
        Land land = rewriter->position->lands[index];
        for (int a = 0; a < land.size && land.size <= LAND_CORNERS_MAX && !done; a++) {
            for (int b = a; b < land.size && is_pivot(&land, a) && !done; b++) {
                Cut cut;
                cut.land = &land;
                cut.ends[0] = a;
                cut.ends[1] = b;
                done = is_pivot(&land, b) && find_regions(&cut, rewriter->lemmas->most_corners) &&
                       rewriter->lemmas->shapes[shape_of(&cut)] &&
                       rewrite_at(rewriter, index, &cut, heap);
            }
        }
    }
    return done;
}

void lemmas_each_form(const Lemmas *lemmas, Sum *position, FormVisitor *visit, void *context) {
    rewrite(&(Rewriter){lemmas, position, visit, context, 0, 0}, 0, 0);
}

#include "respell.h"

#include <stdio.h>

#include "base/random.h"
#include "game/drawing/drawing_position.h"

typedef struct {
    const Drawing *drawing;
    uint64_t *seed;
    FILE *out;
    bool raw;     /* all in one land, with dead spots and dead regions */
    bool old;     /* the papers' marks, which end each part */
    bool closed;  /* in that spelling, the last marks are there too */
    bool spaced;  /* spaces around marks */
    bool counted; /* 0*k for untouched spots */
    bool glop;    /* Z(26), not n(26) */
    int land_of[DRAWING_REGION_LIMIT];
    unsigned pool[DRAWING_SPOT_LIMIT]; /* upper-case names, shuffled */
    unsigned name[DRAWING_SPOT_LIMIT];
    unsigned uppers, lowers;
} Speller;

void respell_shuffle(unsigned *items, unsigned count, uint64_t *seed) {
    for (unsigned i = 0; i < count; i++) {
        unsigned j = random_below(seed, i + 1);
        unsigned item = items[i];
        items[i] = items[j];
        items[j] = item;
    }
}

static void shuffled_numbers(unsigned *items, unsigned count, uint64_t *seed) {
    for (unsigned i = 0; i < count; i++)
        items[i] = i;
    respell_shuffle(items, count, seed);
}

static void put_marks(const Speller *speller, const char *marks) {
    for (; *marks; marks++)
        (void)fprintf(speller->out, speller->spaced ? " %c " : "%c", *marks);
}

static void put_letter(Speller *speller, unsigned spot, bool upper) {
    if (!speller->name[spot])
        speller->name[spot] = upper ? speller->pool[speller->uppers++] + 1 : ++speller->lowers;
    unsigned name = speller->name[spot];
    if (name <= (upper ? 25 : 12))
        (void)fputc((upper ? 'A' : 'a') + (int)name - 1, speller->out);
    else if (upper)
        (void)fprintf(speller->out, "%c(%u)", speller->glop ? 'Z' : 'n', name);
    else
        (void)fprintf(speller->out, "m(%u)", name);
}

static void put_corner(Speller *speller, unsigned corner) {
    const Drawing *drawing = speller->drawing;
    unsigned spot = drawing_spot(corner);
    if (drawing->ends[spot] != 2) {
        if (drawing->ends[spot] < 2 || speller->raw)
            (void)fputc('0' + drawing->ends[spot], speller->out);
        return;
    }
    unsigned behind = drawing->region[drawing_twin(corner)];
    if (speller->raw || speller->land_of[behind] != DRAWING_NO_LAND)
        put_letter(speller, spot, behind != drawing->region[corner]);
    else
        (void)fputc('2', speller->out);
}

static void put_boundary(Speller *speller, unsigned first, bool mirrored) {
    unsigned corners[DRAWING_CORNER_LIMIT];
    unsigned count = 0;
    for (unsigned c = first; !count || c != first; c = speller->drawing->next[c])
        corners[count++] = c;
    unsigned start = random_below(speller->seed, count);
    speller->lowers = random_below(speller->seed, 12);
    for (unsigned i = 0; i < count; i++)
        put_corner(speller, corners[(start + (mirrored ? count - i : i)) % count]);
}

static void put_region(Speller *speller, unsigned region) {
    const Drawing *drawing = speller->drawing;
    unsigned first[SPOTS_MAX];
    unsigned count = speller->raw ? drawing_boundaries(drawing, region, first)
                                  : drawing_live_boundaries(drawing, region, first);
    bool mirrored = random_below(speller->seed, 2);
    respell_shuffle(first, count, speller->seed);
    for (unsigned i = 0, run = 0; i < count; i += run ? run : 1) {
        put_marks(speller, i ? "." : "");
        for (run = 0; speller->counted && i + run < count; run++)
            if (drawing->ends[drawing_spot(first[i + run])])
                break;
        if (run)
            (void)fprintf(speller->out, "0*%u", run);
        else
            put_boundary(speller, first[i], mirrored);
    }
}

static void put_land(Speller *speller, int land) {
    unsigned order[DRAWING_REGION_LIMIT];
    const char *before = "";
    shuffled_numbers(order, speller->drawing->regions, speller->seed);
    speller->uppers = 0;
    for (unsigned i = 0; i < speller->drawing->regions; i++) {
        if (!speller->raw && speller->land_of[order[i]] != land)
            continue;
        put_marks(speller, before);
        put_region(speller, order[i]);
        before = random_below(speller->seed, 2) ? "|" : "/";
        if (speller->old)
            before = ".}";
    }
}

char *respell_drawing(const Drawing *drawing, uint64_t *seed) {
    uint64_t bits = random_next(seed);
    Speller speller = {.drawing = drawing,
                       .seed = seed,
                       .raw = bits & 1,
                       .old = bits & 2,
                       .closed = bits & 4,
                       .spaced = bits & 8,
                       .counted = bits & 16,
                       .glop = bits & 32};
    char *text = NULL;
    size_t size = 0;
    speller.out = open_memstream(&text, &size);
    Position position = drawing_lands(drawing, speller.land_of);
    unsigned lands = speller.raw ? 1 : (unsigned)position.count;
    unsigned order[DRAWING_REGION_LIMIT];
    shuffled_numbers(order, lands, seed);
    shuffled_numbers(speller.pool, drawing->spots, seed);
    for (unsigned i = 0; i < lands; i++) {
        if (i)
            put_marks(&speller, speller.old ? ".}]" : "+");
        put_land(&speller, (int)order[i]);
    }
    if (!lands)
        put_marks(&speller, "!");
    else if (speller.old && speller.closed)
        put_marks(&speller, ".}]!");
    (void)fclose(speller.out);
    position_free(&position);
    return text;
}

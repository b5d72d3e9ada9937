#include "slow.h"

#include <search.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/random.h"
#include "game/movegen/moves.h"
#include "games.h"

static void visit_divisions(const Drawing *drawing, DrawingMove *move, DrawingVisitor *visit,
                            void *context) {
    unsigned first[SPOTS_MAX];
    unsigned others = 0;
    if (drawing_splits(drawing, move)) {
        unsigned count = drawing_live_boundaries(drawing, drawing->region[move->from], first);
        for (unsigned i = 0; i < count; i++)
            if (drawing_boundary(drawing, first[i]) != drawing_boundary(drawing, move->from))
                first[others++] = first[i];
    }
    assert_true(others < 20);
    for (unsigned subset = 0; subset < 1U << others; subset++) {
        for (unsigned i = 0; i < others; i++)
            move->enclosed[drawing_spot(first[i])] = subset >> i & 1;
        visit(context, move);
    }
}

void slow_visit_moves(const Drawing *drawing, Rules rules, DrawingVisitor *visit, void *context) {
    for (unsigned from = drawing_next_live(drawing, 0); from;
         from = drawing_next_live(drawing, from))
        for (unsigned to = from; to; to = drawing_next_live(drawing, to)) {
            if (drawing->region[from] != drawing->region[to] ||
                (drawing_spot(from) == drawing_spot(to) && drawing->ends[drawing_spot(to)] > 1))
                continue;
            for (int bare = 0; bare <= rules_black_white(rules); bare++) {
                DrawingMove move = {.from = from, .to = to, .new_spot = !bare};
                visit_divisions(drawing, &move, visit, context);
            }
        }
}

typedef struct {
    size_t count, capacity;
    Value *items;
} Values;

static void values_add(Values *values, Value value) {
    for (size_t i = 0; i < values->count; i++)
        if (values->items[i].tree == value.tree)
            return;
    values->items =
        alloc_reserve(values->items, &values->capacity, values->count + 1, sizeof value);
    values->items[values->count++] = value;
}

/* The value of a position with these children, which it frees. */
static Value values_combine(Values *children) {
    Value value = {.tree = 1, .misere_win = !children->count};
    uint64_t nimbers = 0;
    for (size_t i = 0; i < children->count; i++) {
        Value child = children->items[i];
        value.tree += random_mix(child.tree);
        nimbers |= (uint64_t)1 << child.nimber;
        value.misere_win |= !child.misere_win;
        if (i == 0 || child.shortest < value.shortest)
            value.shortest = child.shortest + 1;
        if (child.longest >= value.longest)
            value.longest = child.longest + 1;
    }
    while (nimbers >> value.nimber & 1)
        value.nimber++;
    free(children->items);
    return value;
}

enum { SMALL_CORNERS = 64 };

/* The live corners of a small drawing in order: for each, its lives, its spot's first corner, the
 * next live corner on its boundary, and its region's first. */
typedef struct {
    uint8_t corners[SMALL_CORNERS][4];
    Value value;
} DrawingEntry;

static DrawingEntry describe(const Drawing *drawing) {
    DrawingEntry entry = {0};
    uint8_t index[DRAWING_CORNER_LIMIT];
    uint8_t region[DRAWING_REGION_LIMIT] = {0};
    uint8_t count = 0;
    for (unsigned c = drawing_next_live(drawing, 0); c; c = drawing_next_live(drawing, c))
        index[c] = count++;
    assert_true(count <= SMALL_CORNERS);
    for (unsigned c = drawing_next_live(drawing, 0); c; c = drawing_next_live(drawing, c)) {
        unsigned next = drawing->next[c];
        while (!drawing_lives(drawing, drawing_spot(next)))
            next = drawing->next[next];
        if (!region[drawing->region[c]])
            region[drawing->region[c]] = (uint8_t)(index[c] + 1);
        uint8_t *corner = entry.corners[index[c]];
        corner[0] = (uint8_t)drawing_lives(drawing, drawing_spot(c));
        corner[1] = index[c - c % 3];
        corner[2] = index[next];
        corner[3] = region[drawing->region[c]];
    }
    return entry;
}

static int compare_drawings(const void *a, const void *b) {
    return memcmp(a, b, offsetof(DrawingEntry, value));
}

typedef struct {
    Valuer *valuer;
    const Drawing *drawing;
    Values children;
} Expansion;

static bool value_child(void *context, const DrawingMove *move) {
    Expansion *expansion = context;
    Drawing child = *expansion->drawing;
    drawing_play(&child, move);
    values_add(&expansion->children, slow_value(expansion->valuer, &child));
    return true;
}

static void remember(void **index, const void *entry, size_t size,
                     int (*compare)(const void *, const void *)) {
    assert_non_null(tsearch(memcpy(alloc_zeroed(1, size), entry, size), index, compare));
}

Value slow_value(Valuer *valuer, const Drawing *drawing) {
    DrawingEntry entry = describe(drawing);
    DrawingEntry **found = tfind(&entry, &valuer->drawings, compare_drawings);
    if (found)
        return (*found)->value;
    Expansion expansion = {.valuer = valuer, .drawing = drawing};
    slow_visit_moves(drawing, valuer->rules, value_child, &expansion);
    entry.value = values_combine(&expansion.children);
    remember(&valuer->drawings, &entry, sizeof entry, compare_drawings);
    return entry.value;
}

typedef struct {
    Position position; /* first, so that an entry compares as one */
    Value value;
} PositionEntry;

static int compare_positions(const void *a, const void *b) {
    return position_compare(a, b);
}

Value slow_position_value(Valuer *valuer, const Position *position) {
    PositionEntry **found = tfind(position, &valuer->positions, compare_positions);
    if (found)
        return (*found)->value;
    Position *children = NULL;
    size_t count = 0;
    Values values = {0};
    assert_true(position_children(position, valuer->rules, SIZE_MAX, &children, &count));
    for (size_t i = 0; i < count; i++) {
        values_add(&values, slow_position_value(valuer, &children[i]));
        position_free(&children[i]);
    }
    free(children);
    PositionEntry entry = {position_copy(position), values_combine(&values)};
    remember(&valuer->positions, &entry, sizeof entry, compare_positions);
    return entry.value;
}

static void free_position_entry(void *entry) {
    position_free(entry);
    free(entry);
}

void slow_forget(Valuer *valuer) {
    tdestroy(valuer->drawings, free);
    tdestroy(valuer->positions, free_position_entry);
    *valuer = (Valuer){.rules = valuer->rules};
}

/* A boundary's shape is a list of numbers that describes it and all that lies behind its pivots.
 * Equal shapes get one id, so the boundaries further in are described by their ids. */
#include "game/drawing/drawing_alike.h"

#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"

/* Below these, an item is the number of curve ends at a spot that is met once. */
enum { SHAPE_END_OF_WALK = 3, SHAPE_END_OF_REGION, SHAPE_NUMBER };

typedef struct {
    size_t size, capacity;
    unsigned *items;
} Shape;

typedef struct {
    const Drawing *drawing;
    unsigned lives[DRAWING_REGION_LIMIT];
    unsigned id_of[DRAWING_CORNER_LIMIT]; /* by least live corner; 0 until known */
    unsigned count;
    Shape shapes[SPOTS_MAX]; /* id - 1 is the index; a connected figure has at most one */
} Shapes;

/* The walk over one connected figure: the boundaries that live pivots link. */
typedef struct {
    Shape shape;
    unsigned names, queued;
    uint16_t name[DRAWING_SPOT_LIMIT];
    uint16_t queue[DRAWING_REGION_LIMIT];
    bool entered[DRAWING_REGION_LIMIT];
} Walk;

static unsigned shape_id(Shapes *shapes, unsigned first);

static void append(Shape *shape, unsigned item) {
    shape->items = alloc_reserve(shape->items, &shape->capacity, shape->size + 1, sizeof item);
    shape->items[shape->size++] = item;
}

static int shape_compare(const Shape *a, const Shape *b) {
    if (a->size != b->size)
        return a->size < b->size ? -1 : 1;
    return memcmp(a->items, b->items, a->size * sizeof *a->items);
}

static int compare_ids(const void *a, const void *b) {
    return (int)*(const unsigned *)a - (int)*(const unsigned *)b;
}

static void enter(Walk *walk, const Drawing *drawing, unsigned corner) {
    if (!walk->entered[drawing->region[corner]])
        walk->queue[walk->queued++] = (uint16_t)corner;
    walk->entered[drawing->region[corner]] = true;
}

static void describe_corner(const Shapes *shapes, Walk *walk, unsigned corner) {
    const Drawing *drawing = shapes->drawing;
    unsigned spot = drawing_spot(corner);
    if (drawing->ends[spot] == 3)
        return;
    if (drawing->ends[spot] < 2 || shapes->lives[drawing->region[drawing_twin(corner)]] < 2) {
        append(&walk->shape, drawing->ends[spot]);
        return;
    }
    if (!walk->name[spot])
        walk->name[spot] = (uint16_t)++walk->names;
    append(&walk->shape, SHAPE_NUMBER + walk->name[spot]);
    enter(walk, drawing, drawing_twin(corner));
}

/* Describes the boundaries that share a region with the one that `corner` is on. */
static void describe_others(Shapes *shapes, Shape *shape, unsigned corner) {
    const Drawing *drawing = shapes->drawing;
    unsigned first[SPOTS_MAX];
    unsigned count = drawing_live_boundaries(drawing, drawing->region[corner], first);
    unsigned own = drawing_boundary(drawing, corner);
    size_t start = shape->size;
    for (unsigned i = 0; i < count; i++)
        if (drawing_boundary(drawing, first[i]) != own)
            append(shape, SHAPE_NUMBER + shape_id(shapes, first[i]));
    qsort(shape->items + start, shape->size - start, sizeof *shape->items, compare_ids);
    append(shape, SHAPE_END_OF_REGION);
}

static Shape shape_from(Shapes *shapes, unsigned start) {
    Walk walk = {0};
    enter(&walk, shapes->drawing, start);
    for (unsigned i = 0; i < walk.queued; i++) {
        unsigned corner = walk.queue[i];
        do {
            describe_corner(shapes, &walk, corner);
            corner = shapes->drawing->next[corner];
        } while (corner != walk.queue[i]);
        append(&walk.shape, SHAPE_END_OF_WALK);
        if (i > 0)
            describe_others(shapes, &walk.shape, corner);
    }
    return walk.shape;
}

static Shape least_shape(Shapes *shapes, unsigned first) {
    const Drawing *drawing = shapes->drawing;
    Shape least = shape_from(shapes, first);
    for (unsigned corner = drawing->next[first]; corner != first; corner = drawing->next[corner]) {
        if (!drawing_lives(drawing, drawing_spot(corner)))
            continue;
        Shape shape = shape_from(shapes, corner);
        if (shape_compare(&shape, &least) < 0) {
            free(least.items);
            least = shape;
        } else {
            free(shape.items);
        }
    }
    return least;
}

static unsigned shape_id(Shapes *shapes, unsigned first) {
    if (shapes->id_of[first])
        return shapes->id_of[first];
    Shape shape = least_shape(shapes, first);
    unsigned index = 0;
    while (index < shapes->count && shape_compare(&shapes->shapes[index], &shape) != 0)
        index++;
    if (index == shapes->count)
        shapes->shapes[shapes->count++] = shape;
    else
        free(shape.items);
    shapes->id_of[first] = index + 1;
    return index + 1;
}

void drawing_alike(const Drawing *drawing, unsigned region, AlikeBoundaries *alike) {
    Shapes shapes = {.drawing = drawing};
    unsigned first[SPOTS_MAX];
    bool grouped[SPOTS_MAX] = {false};
    unsigned count = drawing_live_boundaries(drawing, region, first);
    unsigned filled = 0;
    drawing_region_lives(drawing, shapes.lives);
    alike->groups = 0;
    for (unsigned i = 0; i < count; i++) {
        if (grouped[i])
            continue;
        alike->start[alike->groups++] = filled;
        alike->corner[filled++] = first[i];
        for (unsigned j = i + 1; j < count; j++)
            if (shape_id(&shapes, first[j]) == shape_id(&shapes, first[i])) {
                grouped[j] = true;
                alike->corner[filled++] = first[j];
            }
    }
    alike->start[alike->groups] = filled;
    for (unsigned i = 0; i < shapes.count; i++)
        free(shapes.shapes[i].items);
}

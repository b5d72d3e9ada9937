#include "game/drawing/drawing_position.h"

#include <stdio.h>
#include <stdlib.h>

#include "game/position/notation.h"

enum { LOWER_LETTERS = 12, UPPER_LETTERS = 25 };

/* A drawing sorted for writing. Lists end in 0, which is no corner. */
typedef struct {
    const Drawing *drawing;
    unsigned lives[DRAWING_REGION_LIMIT];
    uint16_t first[DRAWING_REGION_LIMIT];     /* a live corner of a region's first boundary */
    uint16_t following[DRAWING_CORNER_LIMIT]; /* from that corner to the next boundary's */
    bool reached[DRAWING_REGION_LIMIT];
    uint16_t name[DRAWING_SPOT_LIMIT];
    /* The land being written: */
    uint16_t regions[DRAWING_REGION_LIMIT];
    unsigned region_count, uppers, lowers;
    size_t length;
    char text[NOTATION_LAND_SIZE];
} Writer;

static void writer_start(Writer *writer, const Drawing *drawing) {
    bool seen[DRAWING_CORNER_LIMIT] = {false};
    writer->drawing = drawing;
    drawing_region_lives(drawing, writer->lives);
    memset(writer->first, 0, sizeof writer->first);
    memset(writer->reached, 0, sizeof writer->reached);
    memset(writer->name, 0, sizeof writer->name);
    for (unsigned first = drawing_next_live(drawing, 0); first;
         first = drawing_next_live(drawing, first)) {
        if (seen[first])
            continue;
        writer->following[first] = writer->first[drawing->region[first]];
        writer->first[drawing->region[first]] = (uint16_t)first;
        for (unsigned corner = first; !seen[corner]; corner = drawing->next[corner])
            seen[corner] = true;
    }
}

static void put(Writer *writer, unsigned character) {
    writer->text[writer->length++] = (char)character;
}

static void put_name(Writer *writer, unsigned spot, bool upper) {
    if (!writer->name[spot])
        writer->name[spot] = (uint16_t)(upper ? ++writer->uppers : ++writer->lowers);
    unsigned name = writer->name[spot];
    if (name <= (upper ? UPPER_LETTERS : LOWER_LETTERS))
        put(writer, (unsigned)(upper ? 'A' : 'a') + name - 1);
    else
        writer->length +=
            (size_t)snprintf(writer->text + writer->length, sizeof writer->text - writer->length,
                             "%c(%u)", upper ? 'n' : 'm', name);
}

static void reach(Writer *writer, unsigned region) {
    if (!writer->reached[region])
        writer->regions[writer->region_count++] = (uint16_t)region;
    writer->reached[region] = true;
}

static void put_corner(Writer *writer, unsigned corner) {
    const Drawing *drawing = writer->drawing;
    unsigned spot = drawing_spot(corner);
    if (drawing->ends[spot] < 2) {
        put(writer, (unsigned)'0' + drawing->ends[spot]);
    } else if (drawing->ends[spot] == 2) {
        unsigned behind = drawing->region[drawing_twin(corner)];
        if (writer->lives[behind] < 2) {
            put(writer, '2');
        } else {
            put_name(writer, spot, behind != drawing->region[corner]);
            reach(writer, behind);
        }
    }
}

static void put_region(Writer *writer, unsigned region) {
    for (unsigned first = writer->first[region]; first; first = writer->following[first]) {
        unsigned corner = first;
        writer->lowers = 0;
        do {
            put_corner(writer, corner);
            corner = writer->drawing->next[corner];
        } while (corner != first);
        put(writer, writer->following[first] ? '.' : '|');
    }
}

/* If `region` is in a land not yet written, adds that to `position`, leaves its regions in the
 * writer, and returns its index. Otherwise returns DRAWING_NO_LAND. */
static int add_land(Writer *writer, unsigned region, Position *position) {
    if (writer->reached[region] || writer->lives[region] < 2)
        return DRAWING_NO_LAND;
    writer->region_count = writer->uppers = 0;
    writer->length = 0;
    reach(writer, region);
    for (unsigned i = 0; i < writer->region_count; i++)
        put_region(writer, writer->regions[i]);

    Position land = {0};
    Error error;
    if (!notation_parse(writer->text, writer->length - 1, &land, &error) || land.count != 1)
        abort(); /* whatever can be drawn is a position */
    position_add(position, land.lands[0]);
    int index = 0;
    while (!key_equal(position->lands[index], land.lands[0]))
        index++;
    position_free(&land);
    return index;
}

Position drawing_lands(const Drawing *drawing, int land_of[DRAWING_REGION_LIMIT]) {
    Writer writer;
    Position position = {0};
    writer_start(&writer, drawing);
    for (unsigned region = 0; region < drawing->regions; region++)
        land_of[region] = DRAWING_NO_LAND;
    for (unsigned region = 0; region < drawing->regions; region++) {
        int land = add_land(&writer, region, &position);
        if (land == DRAWING_NO_LAND)
            continue;
        for (unsigned other = 0; other < drawing->regions; other++)
            land_of[other] += land_of[other] >= land;
        for (unsigned i = 0; i < writer.region_count; i++)
            land_of[writer.regions[i]] = land;
    }
    return position;
}

Position drawing_position(const Drawing *drawing) {
    int land_of[DRAWING_REGION_LIMIT];
    return drawing_lands(drawing, land_of);
}

bool drawing_same_position(const Drawing *a, const Drawing *b) {
    Position first = drawing_position(a);
    Position second = drawing_position(b);
    bool same = position_compare(&first, &second) == 0;
    position_free(&first);
    position_free(&second);
    return same;
}

Position drawing_land_after(const Drawing *drawing, const int land_of[DRAWING_REGION_LIMIT],
                            int land, const DrawingMove *move) {
    Drawing after = *drawing;
    Writer writer;
    Position position = {0};
    drawing_play(&after, move);
    writer_start(&writer, &after);
    for (unsigned region = 0; region < after.regions; region++)
        if (region == drawing->regions || land_of[region] == land)
            add_land(&writer, region, &position);
    return position;
}

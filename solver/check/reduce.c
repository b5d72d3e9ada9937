#include "reduce.h"

#include <string.h>

#include "isomorphism.h"

enum { NOWHERE = -1 };

/* The regions that stay, as ranges of the position's marks, with their END_REGION marks gone. */
typedef struct {
    int count;
    int start[MARKS_ROOM / 2];
    int parent[MARKS_ROOM / 2]; /* regions that share a spot are in one set */
    bool joined[MARKS_ROOM / 2];
    int met[MARKS_ROOM]; /* for each spot: the last region, or later the corner, that had it */
} Regions;

/* Moves the region at mark `*from` down to mark `to`, less its dead spots, its empty boundaries and
 * the repeats of spots met twice in a row. Returns where it then ends. */
static int tidy_region(RawPosition *raw, int *from, int to) {
    int16_t *mark = raw->mark;
    int at = *from;
    for (; mark[at] != END_REGION; at++) {
        int start = to;
        for (; mark[at] != END_BOUNDARY; at++) {
            if (raw->lives[mark[at]] > 0 && (to == start || mark[to - 1] != mark[at]))
                mark[to++] = mark[at];
        }
        if (to - start > 1 && mark[to - 1] == mark[start])
            to--;
        if (to > start)
            mark[to++] = END_BOUNDARY;
    }
    *from = at + 1;
    return to;
}

/* Tidies each region, and keeps those with two lives or more. */
static void find_regions(RawPosition *raw, Regions *regions) {
    int counted_at[MARKS_ROOM];
    for (int spot = 0; spot < raw->spots; spot++)
        counted_at[spot] = regions->met[spot] = NOWHERE;
    regions->count = regions->start[0] = 0;
    for (int from = 0; from < raw->marks;) {
        int region = regions->count;
        int end = tidy_region(raw, &from, regions->start[region]);
        int lives = 0;
        for (int at = regions->start[region]; at < end; at++) {
            int spot = raw->mark[at];
            if (spot >= 0 && counted_at[spot] != from) {
                lives += raw->lives[spot];
                counted_at[spot] = from;
            }
        }
        if (lives < 2)
            continue;
        regions->joined[region] = lives <= 3;
        regions->parent[region] = region;
        regions->start[++regions->count] = end;
        for (int at = regions->start[region]; at < end; at++) {
            int spot = raw->mark[at];
            if (spot >= 0 && regions->met[spot] != NOWHERE)
                regions->parent[set_root(regions->parent, regions->met[spot])] = region;
            else if (spot >= 0)
                regions->met[spot] = region;
        }
    }
}

static void add_region(Land *land, int number, const RawPosition *raw, Regions *regions,
                       int region) {
    Corner *corners = land->corners;
    int end = regions->start[region + 1];
    int size = land->size;
    for (int at = regions->start[region], first = size; at < end; at++) {
        int spot = raw->mark[at];
        if (spot >= 0) {
            if (regions->met[spot] == NOWHERE)
                regions->met[spot] = size;
            corners[size] = (Corner){.step = {(uint16_t)(size + 1), (uint16_t)(size - 1)},
                                     .twin = (uint16_t)regions->met[spot],
                                     .region = (uint16_t)number,
                                     .lives = raw->lives[spot]};
            corners[regions->met[spot]].twin = (uint16_t)size++;
        } else if (!regions->joined[region] || at == end - 1) {
            corners[first].step[1] = (uint16_t)(size - 1);
            corners[size - 1].step[0] = (uint16_t)first;
            first = size;
        }
    }
    land->size = size;
}

void reduce_position(RawPosition *raw, Sum *sum) {
    Regions regions;
    find_regions(raw, &regions);
    for (int spot = 0; spot < raw->spots; spot++)
        regions.met[spot] = NOWHERE;
    Corner *unused = sum->corners;
    sum->count = 0;
    for (int root = 0; root < regions.count; root++) {
        if (regions.parent[root] != root)
            continue;
        Land *land = &sum->lands[sum->count++];
        *land = (Land){.corners = unused};
        for (int region = 0, number = 0; region < regions.count; region++) {
            if (set_root(regions.parent, region) == root)
                add_region(land, number++, raw, &regions, region);
        }
        colour_land(land);
        unused += land->size;
    }
}

/* Each boundary and region is known by its end mark. */
bool raw_is_forest(const RawPosition *raw) {
    int parent[MARKS_ROOM];
    int met_in[MARKS_ROOM];
    memset(met_in, 0, (size_t)raw->spots * sizeof *met_in);
    for (int at = raw->marks - 1, boundary = 0; at >= 0; at--) {
        int mark = raw->mark[at];
        parent[at] = at;
        if (mark == END_BOUNDARY)
            boundary = at;
        else if (mark >= 0 && met_in[mark])
            parent[set_root(parent, met_in[mark])] = set_root(parent, boundary);
        else if (mark >= 0)
            met_in[mark] = boundary;
    }
    for (int at = raw->marks - 1, region = 0; at >= 0; at--) {
        if (raw->mark[at] == END_REGION) {
            region = at;
        } else if (raw->mark[at] == END_BOUNDARY) {
            if (set_root(parent, at) == set_root(parent, region))
                return false;
            parent[set_root(parent, at)] = set_root(parent, region);
        }
    }
    return true;
}

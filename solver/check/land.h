/* Positions as the checker holds them: a RawPosition is any position, and reducing it gives a Sum
 * of Lands. Nothing in this folder comes from the solver; see docs/certificates.md. */
#ifndef SPROUTS_CHECK_LAND_H
#define SPROUTS_CHECK_LAND_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* The marks of a position that is read; the arrays leave room for those that one move adds. */
enum { MARKS_MAX = 30000, MARKS_ROOM = MARKS_MAX + 32 };

enum { UNKNOWN = -1 };

enum { END_BOUNDARY = -1, END_REGION = -2, UNTOUCHED = 3 };

/* The spots met along each boundary. The n untouched spots of a region count as one spot with
 * 3n lives, alone in the region's first boundary.
 *
 *     0*2.1A|2A     mark  = 0 . 1 2 . | 3 2 . |     lives = 6 2 1 1 */
typedef struct {
    int marks, spots;
    int16_t mark[MARKS_ROOM]; /* a spot, END_BOUNDARY or END_REGION */
    uint16_t lives[MARKS_ROOM];
} RawPosition;

/* Adds a spot and returns its number. */
static inline int raw_spot(RawPosition *raw, int lives) {
    raw->lives[raw->spots] = (uint16_t)lives;
    return raw->spots++;
}

static inline void raw_mark(RawPosition *raw, int mark) {
    raw->mark[raw->marks++] = (int16_t)mark;
}

/* A place where a boundary meets a spot. */
typedef struct {
    uint16_t step[2];  /* the next corner along the boundary, and the one before */
    uint16_t twin;     /* the spot's other corner, or this one if it has no other */
    uint16_t region;   /* counted from 0 */
    uint16_t lives;    /* of the spot */
    uint8_t colour[2]; /* a digest of the land as seen from here, facing each way */
} Corner;

/* A reduced land, whose regions and linked boundaries form a tree. Its corners come in the order of
 * its text, so those of a boundary are consecutive, and so are those of a region. */
typedef struct {
    Corner *corners;
    int size;
    uint32_t hash; /* equal for lands that are the same */
} Land;

/* Its lands point into its own corners. */
typedef struct {
    int count;
    Land lands[MARKS_ROOM / 2];
    Corner corners[MARKS_ROOM];
} Sum;

/* Whether a corner is the first of its boundary. */
static inline bool land_starts_boundary(const Land *land, int corner) {
    return land->corners[corner].step[1] >= corner;
}

/* The spot at a corner, which is numbered as its first corner. */
static inline int land_spot(const Land *land, int corner) {
    return land->corners[corner].twin < corner ? land->corners[corner].twin : corner;
}

/* Starts a raw position with a land's spots, and no marks. */
static inline void raw_begin(RawPosition *raw, const Land *land) {
    raw->marks = raw->spots = 0;
    for (int at = 0; at < land->size; at++)
        raw_spot(raw, land->corners[at].lives);
}

/* Marks a spot in the place of a land's corner, and ends a boundary or region where the land does.
 */
static inline void raw_copy_corner(RawPosition *raw, const Land *land, int at, int spot) {
    raw_mark(raw, spot);
    if (land->corners[at].step[0] <= at)
        raw_mark(raw, END_BOUNDARY);
    if (at + 1 == land->size || land->corners[at + 1].region != land->corners[at].region)
        raw_mark(raw, END_REGION);
}

/* The first corner of the boundary that has `corner`. */
static inline int land_boundary(const Land *land, int corner) {
    while (!land_starts_boundary(land, corner))
        corner--;
    return corner;
}

/* The first corner of the region that has `corner`, and the one after its last. */
static inline int land_region_start(const Land *land, int corner) {
    while (corner > 0 && land->corners[corner - 1].region == land->corners[corner].region)
        corner--;
    return corner;
}

static inline int land_region_end(const Land *land, int corner) {
    int region = land->corners[corner].region;
    while (corner < land->size && land->corners[corner].region == region)
        corner++;
    return corner;
}

/* Nimbers and misere values in sets: a number that is not from 0 to 63 has no bit. */
static inline uint64_t bit(int number) {
    return number >= 0 && number < 64 ? UINT64_C(1) << number : 0;
}

/* The least number that is not in a set. */
static inline int mex(uint64_t set) {
    return ~set ? __builtin_ctzll(~set) : 64;
}

/* The representative of an item's set, in a forest where a root is its own parent. */
static inline int set_root(int *parent, int item) {
    while (parent[item] != item)
        item = parent[item] = parent[parent[item]];
    return item;
}

#endif

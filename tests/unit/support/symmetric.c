#include "symmetric.h"

#include <stdio.h>

/* A land of `copies` equal parts. In `hub` and `part`, the digits 4 to 9 stand for pivots of that
 * copy, and `>` for the next copy's 4; the hubs are written one after another, as one region. */
typedef struct {
    const char *hub, *part;
    unsigned copies;
} Family;

static const Family FAMILIES[] = {
    {"", "|4>", 30},                /* a ring of regions */
    {"", "|0.4>", 24},              /* with a spot in each */
    {"", "|12.4>", 24},             /* with a boundary in each */
    {"", "|45>6|56", 16},           /* a ring of parts that can each be turned over */
    {"", "|45>6|0.5|0.6", 12},      /* and with leaves */
    {"", "|4>.56|0.56", 16},        /* a ring with a loop in each region */
    {"5", "|45>", 16},              /* a wheel */
    {"4", "|0.4", 20},              /* many equal regions along a boundary */
    {"45", "|45", 16},              /* each of them symmetric */
    {"4.", "|0.4", 30},             /* many equal boundaries */
    {"45.", "|0*2.45", 15},         /* many equal loops */
    {"456.", "|456", 24},           /* with rotations */
    {"12.", "", 40},                /* in one region */
    {"1a1a.", "", 24},              /* with lower-case letters */
    {"a1a", "", 14},                /* a star */
    {"45.", "|45.6.7|0.6|0.7", 12}, /* equal trees */
};

enum { FAMILY_COUNT = sizeof FAMILIES / sizeof *FAMILIES };

static void put_copy(FILE *out, const char *pattern, unsigned copy, unsigned copies) {
    for (; *pattern; pattern++)
        if (*pattern == '>')
            (void)fprintf(out, "n(%u)", 26 + 6 * ((copy + 1) % copies));
        else if (*pattern >= '4' && *pattern <= '9')
            (void)fprintf(out, "n(%u)", 26 + 6 * copy + (unsigned)(*pattern - '4'));
        else if (*pattern == 'a')
            (void)fprintf(out, "m(%u)", 13 + copy);
        else
            (void)fputc(*pattern, out);
}

static void put_family(FILE *out, const Family *family, unsigned size) {
    unsigned copies = family->copies * size / SYMMETRIC_MIDDLING;
    for (unsigned copy = 0; copy < copies; copy++)
        put_copy(out, family->hub, copy, copies);
    for (unsigned copy = 0; copy < copies; copy++)
        put_copy(out, family->part, copy, copies);
}

/* Loops within loops, `branches` to each. */
static void put_tree(FILE *out, unsigned outer, unsigned depth, unsigned branches, unsigned *next) {
    unsigned first = *next;
    (void)fputs("|0", out);
    if (outer)
        (void)fprintf(out, ".n(%u)", outer);
    for (unsigned i = 0; depth && i < branches; i++)
        (void)fprintf(out, ".n(%u)", (*next)++);
    for (unsigned i = 0; depth && i < branches; i++)
        put_tree(out, first + i, depth - 1, branches, next);
}

char *symmetric_land(unsigned kind, unsigned size) {
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    if (kind < FAMILY_COUNT) {
        put_family(out, &FAMILIES[kind], size);
    } else {
        unsigned branches = kind - FAMILY_COUNT + 1;
        unsigned depth = 0;
        unsigned next = 26;
        for (unsigned level = branches, regions = 1 + level; regions <= 2 * size; depth++) {
            level *= branches;
            regions += level;
        }
        put_tree(out, 0, depth, branches, &next);
    }
    (void)fclose(out);
    return text;
}

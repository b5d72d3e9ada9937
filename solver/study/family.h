/* A family of positions, such as `0*{n}.AB|AB` for n from 1 to 12, and the period of its values. */
#ifndef SPROUTS_STUDY_FAMILY_H
#define SPROUTS_STUDY_FAMILY_H

#include "game/position/position_list.h"

enum { FAMILY_VARIABLES_MAX = 2, FAMILY_NAME_SIZE = 16 };

typedef struct {
    char name[FAMILY_NAME_SIZE];
    unsigned first, count; /* of its values */
} FamilyVariable;

/* A grid with a row for each value of the first variable, and a column for each of the second. With
 * one variable, the second has no name and one value. */
typedef struct {
    size_t variable_count;
    FamilyVariable variables[FAMILY_VARIABLES_MAX];
    PositionList positions; /* row by row; the caller frees them */
} Family;

/* `pattern` is a target with `{n}`, `{n+1}` or `{n-1}` for a count of spots or the size of a heap,
 * and each range is like `n=1-12`. On failure there is nothing to free. */
bool family_read(const char *pattern, const char *const *ranges, size_t range_count,
                 const WorkLimits *limits, Family *family, Error *error);

/* The value that a variable has at a place in the grid. */
unsigned family_value(const Family *family, size_t variable, size_t place);

typedef struct {
    unsigned length;      /* 0 if none is seen */
    unsigned first, last; /* the variable's values over which it holds */
} Period;

/* The period along one variable that holds in every row or column, up to the first value that is
 * not known, which is negative. Of those that repeat at least once whole and in three places, it is
 * the one with the most repeats. It is an observation, and proves nothing. */
Period family_period(const Family *family, size_t variable, const int *values);

#endif

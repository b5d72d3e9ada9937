/* A small net that learns during the search, one fact at a time. Like the trained net it is a deep
 * set, but in floats:
 *
 *   a group's rows -> sum -> clamp -> sum over groups, beside the signals -> three dense layers */
#ifndef SPROUTS_SEARCH_PUPIL_H
#define SPROUTS_SEARCH_PUPIL_H

#include <stddef.h>
#include <stdint.h>

enum { PUPIL_CLASSES = 8, PUPIL_SIGNALS = 24, PUPIL_GROUPS = 48, PUPIL_FEATURES = 512 };

/* What it sees: hashed features in groups, and a few numbers of about unit size. */
typedef struct {
    unsigned groups;
    uint16_t ends[PUPIL_GROUPS];
    uint16_t features[PUPIL_FEATURES];
    float signals[PUPIL_SIGNALS];
} Sight;

typedef struct Pupil Pupil;

Pupil *pupil_create(size_t memory);
void pupil_destroy(Pupil *pupil);

/* The chances are positive and add up to one. */
void pupil_guess(const Pupil *pupil, const Sight *sight, float chances[PUPIL_CLASSES]);

/* Learns that the class is among the bits of `possible`, of which there must be one. */
void pupil_learn(Pupil *pupil, const Sight *sight, unsigned possible);

#endif

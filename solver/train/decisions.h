/* Decisions: couples that a proof wins, each with the child that it moves to and those that it
 * passes over. */
#ifndef SPROUTS_TRAIN_DECISIONS_H
#define SPROUTS_TRAIN_DECISIONS_H

#include "train/dataset.h"

enum { DECISION_LANDS_MAX = 512 };

/* A child as the examples of its lands, of which equal ones have cancelled. */
typedef struct {
    uint32_t lands[MOVE_LANDS_MAX];
    unsigned count;
} Candidate;

/* One land of a child. A child is a run of items. */
typedef struct {
    uint32_t example;
    uint8_t lands, heap; /* in the first of a run: its length, and the heap beside the lands */
} Item;

typedef struct {
    size_t first;    /* among the items; the chosen child comes first */
    uint32_t count;  /* of items; children past DECISION_LANDS_MAX are left out */
    float stake;     /* the chosen child's share of the proof's goals */
    uint32_t alike;  /* how many decisions choose that child */
    uint32_t rivals; /* the first so many items were the likely children, when last all were seen */
} Decision;

/* Zeroed, it is empty. */
typedef struct {
    Decision *decisions;
    size_t count, capacity;
    Item *items;
    size_t item_count, item_capacity;
} Decisions;

void decisions_free(Decisions *decisions);

/* A win of a proof, and its move. */
typedef struct {
    uint32_t example;
    unsigned heap;
    Candidate chosen; /* with known nimbers */
    float stake;      /* these two as in Decision */
    uint32_t alike;
} Win;

/* Adds a win's decision. The lands of its children are added to the dataset. */
void decisions_add(Decisions *decisions, Dataset *dataset, KeyChildren *children, const Win *win);

#endif

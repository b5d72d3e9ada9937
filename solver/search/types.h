/* What the parts of the search, and its users, pass to each other. */
#ifndef SPROUTS_SEARCH_TYPES_H
#define SPROUTS_SEARCH_TYPES_H

#include "game/position/key.h"

/* The game of a key plus a heap: a loss for the player to move exactly when `heap` is the key's
 * nimber. Its children are (child, heap) for each move, and (key, k) for each k < heap. */
typedef struct {
    Key key;
    unsigned heap;
} Couple;

/* The proof and disproof numbers: the estimated cost of proving a win, and a loss, for the player
 * to move. A win costs the least `loss` among the children, and a loss the sum of their `win`. Open
 * numbers are positive and below PN_INFINITY. They order the search; only facts decide. */
typedef struct {
    float win, loss;
} ProofNumbers;

#define PN_INFINITY 1e30F

/* What the open children of a couple add up to. */
typedef struct {
    ProofNumbers proof; /* the least of their loss numbers, and the sum of their win numbers */
    float work;         /* the expansions spent on them */
} ChildTotals;

/* The coefficients of one couple's backup rule; see dfpn/pn_backup.h. */
typedef struct {
    ProofNumbers exponent, bias;
    ProofNumbers open_work, open_work_unit;
    float total_work, total_work_unit;
    float min_child_discount, expansion_cost;
} PnBackup;

/* What the search makes of an open couple, apart from its children. */
typedef struct {
    float chance; /* that it is a loss, as guessed before any search of it */
    float work;   /* about how many expansions it has taken, here or elsewhere */
    PnBackup backup;
} Prior;

/* What a benchmark can switch off, to measure its worth. */
enum {
    TECHNIQUE_NET = 1,
    TECHNIQUE_SHADOW = 2,
    TECHNIQUE_LADDER = 4,
    TECHNIQUE_LAZY = 8,
    TECHNIQUE_VECTORS = 16,
};

#endif

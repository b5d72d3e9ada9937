/* What the search needs of a Movegen beyond moves.h: the skeletons of the lands that it visits. */
#ifndef SPROUTS_GAME_MOVEGEN_MOVEGEN_H
#define SPROUTS_GAME_MOVEGEN_MOVEGEN_H

#include "game/movegen/moves.h"
#include "game/movegen/skeleton.h"

/* A move touches at most four regions, so it leaves at most four lands. */
enum { MOVE_LANDS_MAX = 4 };

typedef struct {
    Move move;
    size_t count;
    Key lands[MOVE_LANDS_MAX]; /* padded with zeros to SKELETON_PADDED bytes */
    Skeleton *skeletons[MOVE_LANDS_MAX];
    uint32_t curve;
    bool last; /* no other division of the untouched spots follows */
} MoveResult;

/* As MoveVisitor. The skeletons live until the cache's generation changes. */
typedef bool MoveResultVisitor(void *context, const MoveResult *result);

/* Visits all curves, but first the one that last stopped a visit of this skeleton, since lands that
 * differ only in their counts are often won alike (a killer move). */
#define MOVEGEN_KILLER_FIRST UINT32_MAX

/* As movegen_visit(), from the curve `first` on. */
bool movegen_results(Movegen *movegen, Key land, uint32_t first, MoveResultVisitor *visit,
                     void *context);

/* Makes it do without vector code. The results are the same. */
void movegen_forgo_vectors(Movegen *movegen);

Skeletons *movegen_skeletons(Movegen *movegen);

#endif

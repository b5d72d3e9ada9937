/* Between records and drawings: playing a record through, and writing moves as a record. */
#ifndef SPROUTS_GAME_RECORD_REPLAY_H
#define SPROUTS_GAME_RECORD_REPLAY_H

#include "base/work_limits.h"
#include "game/position/position.h"
#include "game/record/record.h"

enum { REPLAY_READINGS_MAX = 256 };

/* The distinct positions, sorted, that the game may be in: one, unless the record is ambiguous. */
typedef struct {
    size_t count;
    Position *positions;
} Readings;

/* Owns all that it points to until replay_free(). */
typedef struct {
    size_t played; /* moves before the first illegal one */
    bool legal;
    Error reason;       /* why move `played` (from 0) is illegal, with its column */
    Readings *after;    /* after 0..played moves, those readings that the rest allows */
    DrawingMove *moves; /* `played` moves from drawing_start(): one of the readings */
    size_t endings;     /* the drawings that the readings end in; several may have one position */
    Drawing *ending;    /* the first is where `moves` leads */
} Replay;

/* Plays a record as far as it is legal. Fails, with nothing to free, only if it has too many
 * readings to follow. */
bool replay_record(const GameRecord *record, Rules rules, Replay *replay, Error *error);

/* The same, but it also fails past the limits. */
bool replay_record_within(const GameRecord *record, Rules rules, const WorkLimits *limits,
                          Replay *replay, Error *error);

void replay_free(Replay *replay);

/* Whether the readings differ as positions after any move. */
bool replay_ambiguous(const Replay *replay);

/* A legal move on the first of a record's endings, as text that reads back to its position. Says
 * whether the text leads to that position on each of the others too. The caller frees it. */
char *replay_write_move_for_all(const Drawing *drawings, size_t count, const DrawingMove *move,
                                bool *fits_all);

/* A game from drawing_start() as a record. The caller frees it. */
char *replay_write(unsigned spots, Rules rules, const DrawingMove *moves, size_t count);

#endif

/* Game records in the notation of the World Game of Sprouts Association, such as
 * `8+ 1(9)2 1(10)1[3,4] 3(11)10 II`, as they are written; see docs/records.md. What a record means
 * on a drawing is in game/record/replay.h. */
#ifndef SPROUTS_GAME_RECORD_RECORD_H
#define SPROUTS_GAME_RECORD_RECORD_H

#include "game/drawing/drawing.h"

enum { RECORD_LENGTH_MAX = 1 << 20 };

#define RECORD_BLACK_WHITE "Black-and-White"

/* from!(created@reaches)!to![listed] */
typedef struct {
    size_t offset, length; /* of the move in the record's text */
    unsigned from, to;
    unsigned created; /* 0 for a Black-and-White move with no new spot */
    unsigned reaches; /* 0 without `@` */
    bool from_other, to_other, list_other;
    bool has_list;
    bool listed[DRAWING_SPOT_LIMIT];
} RecordMove;

/* Owns its moves until record_free(). */
typedef struct {
    unsigned spots;
    char sign;        /* '+', '-', or 0 for a bare number */
    bool black_white; /* the bracket for the players' names has RECORD_BLACK_WHITE */
    unsigned winner;  /* 1 or 2 if the record names one, else 0 */
    size_t count;
    RecordMove *moves;
} GameRecord;

/* Whether text is meant as a record, not as a number of spots, a range or a position. */
bool record_recognize(const char *text, size_t length);

/* On failure `error` has the column and the cause, and there is nothing to free. Moves that are
 * well written but illegal are not found here. */
bool record_parse(const char *text, size_t length, GameRecord *record, Error *error);
void record_free(GameRecord *record);

/* The rules that a record states: misere by its sign, Black-and-White by that name or by a move
 * with no new spot. */
Rules record_rules(const GameRecord *record);

/* One move as text. The caller frees it. */
char *record_move_text(const RecordMove *move);

#endif

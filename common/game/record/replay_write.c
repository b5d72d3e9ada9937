/* A move is written as plainly as will do: marks are added until reading it back gives the move. */
#include <stdio.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "game/drawing/drawing_position.h"
#include "game/record/record_resolve.h"
#include "game/record/replay.h"

/* What every reading of the text must share with the move. */
typedef enum { SAME_POSITION, SAME_DRAWING } Likeness;

/* The live spots that a split cuts off on each side, and that a list may therefore name. */
typedef struct {
    unsigned count[SIDE_BOTH];
    bool spots[SIDE_BOTH][DRAWING_SPOT_LIMIT];
} CutOff;

static void find_cut_off(const Drawing *drawing, const DrawingMove *move, CutOff *cut) {
    *cut = (CutOff){0};
    if (!drawing_splits(drawing, move))
        return;
    uint8_t sides[DRAWING_SPOT_LIMIT];
    record_resolve_sides(drawing, move, sides);
    Drawing after = *drawing;
    drawing_play(&after, move);
    for (unsigned c = drawing_next_live(drawing, 0); c; c = drawing_next_live(drawing, c)) {
        unsigned spot = drawing_spot(c);
        unsigned side = after.region[c] == drawing->regions ? SIDE_RIGHT : SIDE_LEFT;
        if (drawing->region[c] != drawing->region[move->from] || sides[spot] == SIDE_BOTH)
            continue;
        cut->count[side] += !cut->spots[side][spot];
        cut->spots[side][spot] = true;
    }
}

/* Writes the move with the list for one side, and from its lower spot. With `marked`, the list
 * takes `!`, and the move runs in the direction that has the list on its right. */
static RecordMove write_side(const Drawing *drawing, const DrawingMove *move, const CutOff *cut,
                             unsigned side, bool marked) {
    bool reversed = marked ? side == SIDE_LEFT : move->from > move->to;
    unsigned from = reversed ? move->to : move->from;
    unsigned to = reversed ? move->from : move->to;
    RecordMove written = {.from = drawing_spot(from),
                          .to = drawing_spot(to),
                          .created = move->new_spot ? drawing->spots + 1 : 0,
                          .from_other = record_resolve_other_side(drawing, from),
                          .to_other = record_resolve_other_side(drawing, to),
                          .list_other = marked,
                          .has_list = cut->count[side] > 0};
    memcpy(written.listed, cut->spots[side], sizeof written.listed);
    return written;
}

static bool leads_to(const Drawing *drawing, const RecordMove *written, const Drawing *wanted,
                     Likeness likeness) {
    DrawingMove moves[READINGS_MAX];
    Error error;
    size_t count = record_resolve_list(drawing, written, RULES_BLACK_WHITE, moves, &error);
    bool same = count > 0;
    for (size_t i = 0; same && i < count; i++) {
        Drawing after = *drawing;
        drawing_play(&after, &moves[i]);
        same = record_resolve_fingerprint(&after) == record_resolve_fingerprint(wanted) ||
               (likeness == SAME_POSITION && drawing_same_position(&after, wanted));
    }
    return same;
}

/* Whether the text could put the move in another region. */
static bool needs_landmark(const Drawing *drawing, const DrawingMove *move,
                           const RecordMove *written) {
    DrawingMove moves[READINGS_MAX];
    Error error;
    size_t count = record_resolve_list(drawing, written, RULES_BLACK_WHITE, moves, &error);
    for (size_t i = 0; i < count; i++)
        if (drawing->region[moves[i].from] != drawing->region[move->from])
            return true;
    return false;
}

static RecordMove write_move(const Drawing *drawing, const DrawingMove *move, Likeness likeness) {
    CutOff cut;
    Drawing after = *drawing;
    drawing_play(&after, move);
    find_cut_off(drawing, move, &cut);
    unsigned shorter = cut.count[SIDE_RIGHT] <= cut.count[SIDE_LEFT] ? SIDE_RIGHT : SIDE_LEFT;
    unsigned filled = cut.count[shorter] ? shorter : SIDE_BOTH - shorter;
    RecordMove plain = write_side(drawing, move, &cut, shorter, false);
    unsigned landmark = record_resolve_landmark(drawing, move);
    for (int attempt = 0; attempt < (cut.count[filled] ? 2 : 1); attempt++) {
        RecordMove written = attempt ? write_side(drawing, move, &cut, filled, true) : plain;
        if (landmark && needs_landmark(drawing, move, &written))
            written.reaches = landmark;
        if (leads_to(drawing, &written, &after, likeness))
            return written;
    }
    /* The move is in one of two regions that mirror each other, and reads as in the other. */
    return plain;
}

char *replay_write_move_for_all(const Drawing *drawings, size_t count, const DrawingMove *move,
                                bool *fits_all) {
    RecordMove written = write_move(drawings, move, SAME_POSITION);
    Drawing after = drawings[0];
    drawing_play(&after, move);
    *fits_all = true;
    for (size_t i = 1; *fits_all && i < count; i++)
        *fits_all = leads_to(&drawings[i], &written, &after, SAME_POSITION);
    return record_move_text(&written);
}

static void write_moves(GameRecord *record, const DrawingMove *moves, Likeness likeness) {
    Drawing drawing;
    drawing_start(&drawing, record->spots);
    for (size_t i = 0; i < record->count; i++) {
        record->moves[i] = write_move(&drawing, &moves[i], likeness);
        drawing_play(&drawing, &moves[i]);
    }
}

static bool has_one_reading(const GameRecord *record, Rules rules) {
    Replay replay;
    Error error;
    if (!replay_record(record, rules, &replay, &error))
        return false;
    bool one = replay.legal && !replay_ambiguous(&replay);
    replay_free(&replay);
    return one;
}

char *replay_write(unsigned spots, Rules rules, const DrawingMove *moves, size_t count) {
    GameRecord record = {
        .spots = spots, .count = count, .moves = alloc_zeroed(count + 1, sizeof *record.moves)};
    /* A side that makes no difference to the position at once may yet make one later. */
    write_moves(&record, moves, SAME_POSITION);
    if (!has_one_reading(&record, rules))
        write_moves(&record, moves, SAME_DRAWING);

    size_t capacity = sizeof "250+ (" RECORD_BLACK_WHITE ")";
    char *text = alloc_zeroed(capacity, 1);
    size_t length = (size_t)sprintf(text, "%u%c%s", spots, rules_misere(rules) ? '-' : '+',
                                    rules_black_white(rules) ? " (" RECORD_BLACK_WHITE ")" : "");
    for (size_t i = 0; i < count; i++) {
        char *move = record_move_text(&record.moves[i]);
        text = alloc_reserve(text, &capacity, length + strlen(move) + 2, 1);
        length += (size_t)sprintf(text + length, " %s", move);
        free(move);
    }
    record_free(&record);
    return text;
}

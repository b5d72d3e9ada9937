#include "cli/record/game_moves.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "game/drawing/drawing_moves.h"
#include "game/drawing/drawing_position.h"

typedef struct {
    const Drawing *drawings; /* all that the record allows; the moves are those of the first */
    size_t count;
    NamedMoves *moves;
} Namer;

static bool count_move(void *count, const DrawingMove *move) {
    (void)move;
    return ++*(size_t *)count <= GAME_MOVES_MAX;
}

static bool name_move(void *context, const DrawingMove *move) {
    Namer *namer = context;
    NamedMoves *moves = namer->moves;
    Drawing after = namer->drawings[0];
    drawing_play(&after, move);
    bool fits_all = false;
    char *text = replay_write_move_for_all(namer->drawings, namer->count, move, &fits_all);
    moves->items =
        alloc_reserve(moves->items, &moves->capacity, moves->count + 1, sizeof *moves->items);
    moves->items[moves->count++] = (NamedMove){drawing_position(&after), text, !fits_all};
    return true;
}

/* By child, and then with the plainest way to write a move to it first. */
static int compare_moves(const void *a, const void *b) {
    const NamedMove *first = a;
    const NamedMove *second = b;
    int order = position_compare(&first->child, &second->child);
    if (!order)
        order = first->ambiguous - second->ambiguous;
    if (!order)
        order = (strchr(first->text, '!') != NULL) - (strchr(second->text, '!') != NULL);
    if (!order)
        order = (int)strlen(first->text) - (int)strlen(second->text);
    return order ? order : strcmp(first->text, second->text);
}

static void free_move(NamedMove *move) {
    position_free(&move->child);
    free(move->text);
}

static void make_distinct(NamedMoves *moves) {
    size_t kept = 0;
    if (moves->count)
        qsort(moves->items, moves->count, sizeof *moves->items, compare_moves);
    for (NamedMove *move = moves->items; move != moves->items + moves->count; move++) {
        if (kept && position_compare(&moves->items[kept - 1].child, &move->child) == 0)
            free_move(move);
        else
            moves->items[kept++] = *move;
    }
    moves->count = kept;
}

bool game_moves_list(const RecordedGame *game, size_t played, NamedMoves *moves) {
    GameRecord beginning = game->record;
    Replay replay;
    Error error;
    beginning.count = played;
    if (!replay_record(&beginning, game->rules, &replay, &error))
        abort(); /* the whole record went through these same readings */
    *moves = (NamedMoves){0};
    Namer namer = {.drawings = replay.ending, .moves = moves};
    for (size_t i = 0; i < replay.endings; i++) {
        Position position = drawing_position(&replay.ending[i]);
        if (position_compare(&position, game->replay.after[played].positions) == 0)
            replay.ending[namer.count++] = replay.ending[i];
        position_free(&position);
    }
    size_t count = 0;
    bool fits = drawing_visit_moves(replay.ending, game->rules, count_move, &count);
    if (fits)
        drawing_visit_moves(replay.ending, game->rules, name_move, &namer);
    make_distinct(moves);
    replay_free(&replay);
    return fits;
}

bool game_moves_at_end(const RecordedGame *game, const Options *options, NamedMoves *moves,
                       Error *error) {
    const Replay *replay = &game->replay;
    if (options->nimber && rules_misere(game->rules))
        return error_set(error, STATUS_USAGE, "--nimber does not apply to a misere game");
    if (!replay->legal)
        return game_explain_illegal(game, error);
    if (replay->after[replay->played].count > 1)
        return error_set(error, STATUS_USAGE,
                         "the record is ambiguous: it can end in %zu positions, which 'sprouts "
                         "replay' lists; say which with a list, '@' or '!'",
                         replay->after[replay->played].count);
    return game_moves_list(game, replay->played, moves) ||
           error_set(error, STATUS_USAGE, "the position has more than %d moves", GAME_MOVES_MAX);
}

void game_moves_free(NamedMoves *moves) {
    for (size_t i = 0; i < moves->count; i++)
        free_move(&moves->items[i]);
    free(moves->items);
    *moves = (NamedMoves){0};
}

#include "cli/record/game_moves.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "game/drawing/drawing_moves.h"
#include "game/drawing/drawing_position.h"
#include "game/movegen/children.h"

typedef struct {
    Position child;
    MoveName name;
} Candidate;

typedef struct {
    const Drawing *drawings; /* all that the record allows; the moves are those of the first */
    size_t drawing_count;
    const WorkLimits *limits;
    Candidate *candidates;
    size_t count, capacity, bytes;
    Error *error;
} Namer;

static bool count_move(void *count, const DrawingMove *move) {
    (void)move;
    return ++*(size_t *)count <= CHILDREN_MAX;
}

static bool name_move(void *context, const DrawingMove *move) {
    Namer *namer = context;
    Drawing after = namer->drawings[0];
    drawing_play(&after, move);
    bool fits_all = false;
    char *text = replay_write_move_for_all(namer->drawings, namer->drawing_count, move, &fits_all);
    Candidate candidate = {drawing_position(&after), {text, !fits_all}};
    namer->candidates =
        alloc_reserve(namer->candidates, &namer->capacity, namer->count + 1, sizeof candidate);
    namer->candidates[namer->count++] = candidate;
    namer->bytes += position_bytes(&candidate.child) + strlen(text) + MALLOC_OVERHEAD;
    return work_limits_check(namer->limits, namer->bytes, "the position's moves", namer->error);
}

/* By child, and then with the plainest way to write a move to it first. */
static int compare_candidates(const void *a, const void *b) {
    const MoveName *first = &((const Candidate *)a)->name;
    const MoveName *second = &((const Candidate *)b)->name;
    int order = position_compare(&((const Candidate *)a)->child, &((const Candidate *)b)->child);
    if (!order)
        order = first->ambiguous - second->ambiguous;
    if (!order)
        order = (strchr(first->text, '!') != NULL) - (strchr(second->text, '!') != NULL);
    if (!order)
        order = (int)strlen(first->text) - (int)strlen(second->text);
    return order ? order : strcmp(first->text, second->text);
}

/* Takes the candidates over, and keeps the first for each child. */
static NamedMoves keep_distinct(Namer *namer) {
    NamedMoves moves = {.names = alloc_zeroed(namer->count, sizeof(MoveName))};
    if (namer->count)
        qsort(namer->candidates, namer->count, sizeof(Candidate), compare_candidates);
    for (size_t i = 0; i < namer->count; i++) {
        Candidate *candidate = &namer->candidates[i];
        size_t kept = moves.children.count;
        if (kept && position_compare(&moves.children.items[kept - 1], &candidate->child) == 0) {
            position_free(&candidate->child);
            free(candidate->name.text);
        } else {
            moves.names[kept] = candidate->name;
            position_list_add(&moves.children, candidate->child);
        }
    }
    free(namer->candidates);
    return moves;
}

bool game_moves_list(const RecordedGame *game, size_t played, const WorkLimits *limits,
                     NamedMoves *moves, Error *error) {
    GameRecord beginning = game->record;
    Replay replay;
    beginning.count = played;
    if (!replay_record_within(&beginning, game->rules, limits, &replay, error))
        return false;
    Namer namer = {.drawings = replay.ending, .limits = limits, .error = error};
    for (size_t i = 0; i < replay.endings; i++) {
        Position position = drawing_position(&replay.ending[i]);
        if (position_compare(&position, game->replay.after[played].positions) == 0)
            replay.ending[namer.drawing_count++] = replay.ending[i];
        position_free(&position);
    }
    size_t count = 0;
    bool ok =
        drawing_visit_moves(replay.ending, game->rules, count_move, &count)
            ? drawing_visit_moves(replay.ending, game->rules, name_move, &namer)
            : error_set(error, STATUS_USAGE, "the position has more than %d moves", CHILDREN_MAX);
    replay_free(&replay);
    *moves = keep_distinct(&namer);
    if (!ok)
        game_moves_free(moves);
    return ok;
}

bool game_moves_at_end(const RecordedGame *game, const Options *options, const WorkLimits *limits,
                       NamedMoves *moves, Error *error) {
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
    return game_moves_list(game, replay->played, limits, moves, error);
}

void game_moves_free(NamedMoves *moves) {
    for (size_t i = 0; moves->names && i < moves->children.count; i++)
        free(moves->names[i].text);
    free(moves->names);
    position_list_free(&moves->children);
    *moves = (NamedMoves){0};
}

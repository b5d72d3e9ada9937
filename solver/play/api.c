#include "play/api.h"

#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "game/drawing/drawing_position.h"
#include "game/position/notation.h"
#include "game/record/replay.h"
#include "play/game.h"
#include "play/opponent.h"

/* Takes over `text`. */
static json_t *owned_string(char *text) {
    json_t *json = json_string(text);
    free(text);
    return json;
}

static json_t *nimber_json(Answer answer) {
    return answer.nimber < 0 ? json_null() : json_integer(answer.nimber);
}

/* Takes over `position`. */
static json_t *describe(Position position) {
    json_t *json = json_pack("{s:o,s:b}", "position", owned_string(notation_write(&position)),
                             "over", position.count == 0);
    position_free(&position);
    return json;
}

static bool read_text(const Question *question, const char **text, size_t *length, Error *error) {
    return json_unpack(question->body, "{s:s%}", "text", text, length) == 0 ||
           error_set(error, STATUS_USAGE, "the request needs a text");
}

/* Reads the game, and waits for the oracle. */
static bool begin_thinking(const Question *question, BoardGame *game, Error *error) {
    double seconds = INFINITY;
    if (!game_from_json(question->body, game, error))
        return false;
    if (json_unpack(question->body, "{s?F}", "seconds", &seconds) || seconds < 0)
        return error_set(error, STATUS_USAGE, "seconds must be a number, 0 or more");
    Patience patience = question->patience;
    patience.deadline = fmin(patience.deadline, clock_now() + seconds);
    return oracle_begin(question->oracle, game->rules, patience, error);
}

static json_t *end_thinking(const Question *question, json_t *answer, Error *error) {
    if (oracle_end(question->oracle, error))
        return answer;
    json_decref(answer);
    return NULL;
}

static json_t *api_state(const Question *question, Error *error) {
    BoardGame game;
    if (!game_from_json(question->body, &game, error))
        return NULL;
    json_t *state = describe(drawing_position(&game.drawing));
    char *record = replay_write(game.spots, game.rules, game.moves, game.count);
    json_object_set_new(state, "record", owned_string(record));
    return state;
}

static json_t *api_position(const Question *question, Error *error) {
    const char *text = NULL;
    size_t length = 0;
    Position position = {0};
    if (!read_text(question, &text, &length, error) ||
        !notation_parse(text, length, &position, error))
        return NULL;
    return describe(position);
}

static json_t *api_move(const Question *question, Error *error) {
    BoardGame game;
    if (!begin_thinking(question, &game, error))
        return NULL;
    json_t *answer = NULL;
    if (drawing_has_move(&game.drawing)) {
        uint64_t seed = (uint64_t)json_integer_value(json_object_get(question->body, "seed"));
        DrawingMove move;
        Outcome outcome = opponent_choose(question->oracle, &game.drawing, game.rules, seed, &move);
        answer =
            json_pack("{s:o,s:s}", "move", game_move_json(&move), "outcome", outcome_name(outcome));
    } else {
        error_set(error, STATUS_NEGATIVE, "the game is over");
    }
    return end_thinking(question, answer, error);
}

/* One corner of each region of a land. */
static json_t *land_corners_json(const Drawing *drawing, const int *land_of, int land) {
    json_t *corners = json_array();
    for (unsigned region = 0; region < drawing->regions; region++) {
        unsigned first[SPOTS_MAX];
        if (land_of[region] == land && drawing_boundaries(drawing, region, first))
            json_array_append_new(corners, game_corner_json(first[0]));
    }
    return corners;
}

static Position land_alone(const Position *position, size_t land) {
    return (Position){.count = 1, .lands = &position->lands[land]};
}

/* In rounds of growing budgets, so that one hard land does not take the time of the others. */
static void solve_nimbers(Oracle *oracle, const Position *position) {
    bool open = true;
    for (uint64_t budget = 256; open && oracle_has_time(oracle); budget *= 2) {
        open = false;
        for (size_t i = 0; i < position->count; i++) {
            Position land = land_alone(position, i);
            open |= oracle_solve(oracle, &land, true, budget).nimber < 0;
        }
    }
}

static json_t *api_analysis(const Question *question, Error *error) {
    BoardGame game;
    if (!begin_thinking(question, &game, error))
        return NULL;
    Oracle *oracle = question->oracle;
    int land_of[DRAWING_REGION_LIMIT];
    Position position = drawing_lands(&game.drawing, land_of);
    Outcome outcome = oracle_solve(oracle, &position, false, UINT64_MAX).outcome;
    if (!rules_misere(game.rules))
        solve_nimbers(oracle, &position);
    json_t *lands = json_array();
    for (size_t i = 0; i < position.count; i++) {
        Position land = land_alone(&position, i);
        json_array_append_new(lands, json_pack("{s:o,s:o,s:o}", "position",
                                               owned_string(notation_write(&land)), "nimber",
                                               nimber_json(oracle_known(oracle, &land)), "corners",
                                               land_corners_json(&game.drawing, land_of, (int)i)));
    }
    position_free(&position);
    json_t *answer = json_pack("{s:s,s:o}", "outcome", outcome_name(outcome), "lands", lands);
    return end_thinking(question, answer, error);
}

static json_t *replay_json(const GameRecord *record, const Replay *replay) {
    json_t *moves = json_array();
    for (size_t i = 0; i < replay->played; i++)
        json_array_append_new(moves, game_move_json(&replay->moves[i]));
    return json_pack("{s:s,s:i,s:o,s:b,s:s?}", "rules", rules_name(record_rules(record)), "spots",
                     (int)record->spots, "moves", moves, "ambiguous", replay_ambiguous(replay),
                     "illegal", replay->legal ? NULL : replay->reason.message);
}

static json_t *api_record(const Question *question, Error *error) {
    const char *text = NULL;
    size_t length = 0;
    GameRecord record;
    if (!read_text(question, &text, &length, error) || !record_parse(text, length, &record, error))
        return NULL;
    json_t *answer = NULL;
    Replay replay;
    if (game_check_spots(record.spots, error) &&
        replay_record(&record, record_rules(&record), &replay, error)) {
        answer = replay_json(&record, &replay);
        replay_free(&replay);
    }
    record_free(&record);
    return answer;
}

ApiHandler *api_find(const char *path) {
    static const struct {
        const char *path;
        ApiHandler *handler;
    } routes[] = {
        {"/api/state", api_state},       {"/api/position", api_position}, {"/api/move", api_move},
        {"/api/analysis", api_analysis}, {"/api/record", api_record},
    };
    for (size_t i = 0; i < sizeof routes / sizeof *routes; i++)
        if (strcmp(path, routes[i].path) == 0)
            return routes[i].handler;
    return NULL;
}

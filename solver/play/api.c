#include "play/api.h"

#include <math.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "game/drawing/drawing_position.h"
#include "game/position/notation.h"
#include "game/position/target.h"
#include "game/record/replay.h"
#include "play/game.h"
#include "play/opponent.h"
#include "play/review.h"
#include "play/setup.h"

enum { REPLAY_BYTES = 256 << 20 }; /* for the readings of an ambiguous record */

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

/* Reads the game, and waits for the computer. */
static bool begin_thinking(const Question *question, BoardGame *game, Error *error) {
    double seconds = INFINITY;
    if (!game_from_json(question->body, game, error))
        return false;
    if (json_unpack(question->body, "{s?F}", "seconds", &seconds) || seconds < 0)
        return error_set(error, STATUS_USAGE, "seconds must be a number, 0 or more");
    TimeLimit limit = question->limit;
    limit.deadline = fmin(limit.deadline, clock_now() + seconds);
    return computer_begin(question->computer, game->rules, limit, error);
}

static json_t *end_thinking(const Question *question, json_t *answer, Error *error) {
    if (computer_end(question->computer, error))
        return answer;
    json_decref(answer);
    return NULL;
}

static json_t *api_state(const Question *question, Error *error) {
    BoardGame game;
    if (!game_from_json(question->body, &game, error))
        return NULL;
    json_t *state = describe(drawing_position(&game.drawing));
    if (!game.setup) {
        char *record = replay_write(game.spots, game.rules, game.moves, game.count);
        json_object_set_new(state, "record", owned_string(record));
    }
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
        Outcome outcome =
            opponent_choose(question->computer, &game.drawing, game.rules, seed, &move);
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

static json_t *lands_json(Computer *computer, const BoardGame *game, const Position *position,
                          const int *land_of) {
    Position *lands = alloc_zeroed(position->count + 1, sizeof *lands);
    EngineTarget *targets = alloc_zeroed(position->count + 1, sizeof *targets);
    for (size_t i = 0; i < position->count; i++) {
        lands[i] = (Position){.count = 1, .lands = &position->lands[i]};
        targets[i] = (EngineTarget){.position = &lands[i], .nimber = true, .answer.nimber = -1};
    }
    if (!rules_misere(game->rules))
        computer_solve_all(computer, targets, position->count, ENGINE_NO_BUDGET);
    json_t *json = json_array();
    for (size_t i = 0; i < position->count; i++)
        json_array_append_new(json, json_pack("{s:o,s:o,s:o}", "position",
                                              owned_string(notation_write(&lands[i])), "nimber",
                                              nimber_json(targets[i].answer), "corners",
                                              land_corners_json(&game->drawing, land_of, (int)i)));
    free(targets);
    free(lands);
    return json;
}

static json_t *api_analysis(const Question *question, Error *error) {
    BoardGame game;
    if (!begin_thinking(question, &game, error))
        return NULL;
    int land_of[DRAWING_REGION_LIMIT];
    Position position = drawing_lands(&game.drawing, land_of);
    Outcome outcome = computer_solve(question->computer, &position, ENGINE_NO_BUDGET);
    json_t *answer = json_pack("{s:s,s:o}", "outcome", outcome_name(outcome), "lands",
                               lands_json(question->computer, &game, &position, land_of));
    position_free(&position);
    return end_thinking(question, answer, error);
}

static json_t *move_text_json(const Drawing *drawing, const DrawingMove *move) {
    return owned_string(replay_write_move_for_all(drawing, 1, move, &(bool){0}));
}

static json_t *api_review(const Question *question, Error *error) {
    BoardGame game;
    if (!begin_thinking(question, &game, error))
        return NULL;
    ReviewStep *steps = alloc_zeroed(game.count + 1, sizeof *steps);
    bool complete = review_board_game(question->computer, &game, steps);
    json_t *list = json_array();
    Drawing drawing;
    game_drawing_after(&game, game.setup, &drawing);
    for (size_t i = game.setup; i < game.count; i++) {
        const ReviewStep *step = &steps[i - game.setup];
        json_t *better = NULL;
        if (step->has_better)
            better = json_pack("{s:o,s:o}", "text", move_text_json(&drawing, &step->better), "move",
                               game_move_json(&step->better));
        json_array_append_new(list, json_pack("{s:o,s:b,s:o?}", "text",
                                              move_text_json(&drawing, &game.moves[i]), "mistake",
                                              step->mistake, "better", better));
        drawing_play(&drawing, &game.moves[i]);
    }
    free(steps);
    return end_thinking(question, json_pack("{s:o,s:b}", "steps", list, "complete", complete),
                        error);
}

/* Frees `record`, which was read from `text`. */
static json_t *record_json(GameRecord *record, const char *text, TimeLimit limit, Error *error) {
    static const char *const winners[] = {NULL, "first", "second"};
    BoardGame game = {.rules = record_rules(record), .spots = record->spots};
    json_t *json = NULL;
    WorkLimits limits = {REPLAY_BYTES, time_limit_poll, &limit};
    Replay replay;
    if (game_check_spots(record->spots, error) &&
        replay_record_within(record, game.rules, &limits, &replay, error)) {
        json_t *written = json_array();
        for (; game.count < replay.played; game.count++) {
            const RecordMove *move = &record->moves[game.count];
            json_array_append_new(written, json_stringn(text + move->offset, move->length));
            game.moves[game.count] = replay.moves[game.count];
        }
        json = game_json(&game);
        json_object_update_new(json, json_pack("{s:o,s:s?,s:b,s:s?}", "written", written, "winner",
                                               winners[record->winner], "ambiguous",
                                               replay_ambiguous(&replay), "illegal",
                                               replay.legal ? NULL : replay.reason.message));
        replay_free(&replay);
    } else if (error->status == STATUS_STOPPED) { /* asking again would not help */
        error_set(error, STATUS_USAGE, "the record has too many readings to follow in time");
    }
    record_free(record);
    return json;
}

static json_t *api_record(const Question *question, Error *error) {
    const char *text = NULL;
    size_t length = 0;
    GameRecord record;
    if (!read_text(question, &text, &length, error) || !record_parse(text, length, &record, error))
        return NULL;
    return record_json(&record, text, question->limit, error);
}

static json_t *position_game_json(const char *text, const char *rules, Error *error) {
    BoardGame game = {.rules = RULES_NORMAL};
    Position position = {0};
    if (rules && !rules_from_name(rules, &game.rules))
        error_set(error, STATUS_USAGE, "there are no rules of that name");
    else if (target_parse_one(text, &position, error) && position.heap)
        error_set(error, STATUS_USAGE, "a heap such as *%u cannot be drawn", position.heap);
    bool drawn = error->status == STATUS_OK && setup_game(&position, &game, error);
    position_free(&position);
    return drawn ? game_json(&game) : NULL;
}

/* A bare number states no rules, so it is read as a position. */
static json_t *api_open(const Question *question, Error *error) {
    const char *text = NULL;
    size_t length = 0;
    if (!read_text(question, &text, &length, error))
        return NULL;
    GameRecord record;
    bool parsed = record_parse(text, length, &record, error);
    if (parsed && (record.sign || record.count || record.black_white))
        return record_json(&record, text, question->limit, error);
    if (parsed)
        record_free(&record);
    else if (record_recognize(text, length))
        return NULL;
    *error = (Error){0};
    return position_game_json(text, json_string_value(json_object_get(question->body, "rules")),
                              error);
}

ApiHandler *api_find(const char *path) {
    static const struct {
        const char *path;
        ApiHandler *handler;
    } routes[] = {
        {"/api/state", api_state},   {"/api/position", api_position},
        {"/api/move", api_move},     {"/api/analysis", api_analysis},
        {"/api/record", api_record}, {"/api/review", api_review},
        {"/api/open", api_open},
    };
    for (size_t i = 0; i < sizeof routes / sizeof *routes; i++)
        if (strcmp(path, routes[i].path) == 0)
            return routes[i].handler;
    return NULL;
}

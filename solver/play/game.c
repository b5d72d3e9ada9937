#include "play/game.h"

#include "game/drawing/drawing_position.h"

static bool is_spot(json_int_t spot) {
    return spot >= 1 && spot < DRAWING_SPOT_LIMIT;
}

static bool read_corner(json_t *json, unsigned *corner, Error *error) {
    json_int_t spot = 0;
    json_int_t end = 0;
    if (json_unpack(json, "{s:I,s:I}", "spot", &spot, "end", &end) || !is_spot(spot) || end < 0 ||
        end > 2)
        return error_set(error, STATUS_USAGE, "a corner needs a spot's number and an end, 0 to 2");
    *corner = drawing_corner((unsigned)spot, (unsigned)end);
    return true;
}

static bool read_move(json_t *json, DrawingMove *move, Error *error) {
    json_t *from = NULL;
    json_t *to = NULL;
    json_t *enclosed = NULL;
    int new_spot = 0;
    if (json_unpack(json, "{s:o,s:o,s:b,s:o}", "from", &from, "to", &to, "newSpot", &new_spot,
                    "enclosed", &enclosed) ||
        !json_is_array(enclosed))
        return error_set(error, STATUS_USAGE, "a move needs from, to, newSpot and enclosed");
    *move = (DrawingMove){.new_spot = new_spot};
    for (size_t i = 0; i < json_array_size(enclosed); i++) {
        json_int_t spot = json_integer_value(json_array_get(enclosed, i));
        if (!is_spot(spot))
            return error_set(error, STATUS_USAGE, "enclosed must list the numbers of spots");
        move->enclosed[spot] = true;
    }
    return read_corner(from, &move->from, error) && read_corner(to, &move->to, error);
}

bool game_check_spots(long long spots, Error *error) {
    if (spots < 1 || spots > GAME_SPOTS_MAX)
        return error_set(error, STATUS_USAGE, "the board takes 1 to %d spots, not %lld",
                         GAME_SPOTS_MAX, spots);
    return true;
}

bool game_check_lives(const Position *position, Error *error) {
    if (position_lives(position) > 3 * GAME_SPOTS_MAX)
        return error_set(error, STATUS_USAGE,
                         "the board takes positions of up to %d lives, as in %d spots, not %u",
                         3 * GAME_SPOTS_MAX, GAME_SPOTS_MAX, position_lives(position));
    return true;
}

/* Each legal move uses up a life, so they all fit. */
static bool play_moves(json_t *moves, Rules rules, BoardGame *game, Error *error) {
    for (size_t i = 0; i < json_array_size(moves); i++) {
        DrawingMove move;
        if (!read_move(json_array_get(moves, i), &move, error) ||
            !drawing_check(&game->drawing, &move, rules, error))
            return false;
        drawing_play(&game->drawing, &move);
        game->moves[game->count++] = move;
    }
    return true;
}

/* The spots of a setup include the dead ones, so it is the lives that are limited. */
static bool play_setup(json_t *setup, BoardGame *game, Error *error) {
    if (!play_moves(setup, RULES_BLACK_WHITE, game, error))
        return false;
    game->setup = game->count;
    Position start = drawing_position(&game->drawing);
    bool fits = game_check_lives(&start, error);
    position_free(&start);
    return fits;
}

bool game_from_json(json_t *json, BoardGame *game, Error *error) {
    const char *rules = NULL;
    json_int_t spots = 0;
    json_t *setup = NULL;
    json_t *moves = NULL;
    if (json_unpack(json, "{s:s,s:I,s?o,s:o}", "rules", &rules, "spots", &spots, "setup", &setup,
                    "moves", &moves) ||
        !json_is_array(moves))
        return error_set(error, STATUS_USAGE, "a game needs rules, spots and moves");
    if (setup && !json_is_array(setup))
        return error_set(error, STATUS_USAGE, "a setup is a list of moves");
    if (!rules_from_name(rules, &game->rules))
        return error_set(error, STATUS_USAGE, "there are no rules of that name");
    if (!(setup && spots >= 1 && spots <= SPOTS_MAX) && !game_check_spots(spots, error))
        return false;
    game->spots = (unsigned)spots;
    game->setup = game->count = 0;
    drawing_start(&game->drawing, game->spots);
    return (!setup || play_setup(setup, game, error)) &&
           play_moves(moves, game->rules, game, error);
}

void game_drawing_after(const BoardGame *game, size_t count, Drawing *drawing) {
    drawing_start(drawing, game->spots);
    for (size_t i = 0; i < count; i++)
        drawing_play(drawing, &game->moves[i]);
}

static json_t *moves_json(const DrawingMove *moves, size_t count) {
    json_t *json = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(json, game_move_json(&moves[i]));
    return json;
}

json_t *game_json(const BoardGame *game) {
    return json_pack("{s:s,s:i,s:o*,s:o}", "rules", rules_name(game->rules), "spots",
                     (int)game->spots, "setup",
                     game->setup ? moves_json(game->moves, game->setup) : NULL, "moves",
                     moves_json(game->moves + game->setup, game->count - game->setup));
}

json_t *game_corner_json(unsigned corner) {
    unsigned spot = drawing_spot(corner);
    unsigned end = corner - drawing_corner(spot, 0);
    return json_pack("{s:i,s:i}", "spot", (int)spot, "end", (int)end);
}

json_t *game_move_json(const DrawingMove *move) {
    json_t *enclosed = json_array();
    for (int spot = 1; spot < DRAWING_SPOT_LIMIT; spot++)
        if (move->enclosed[spot])
            json_array_append_new(enclosed, json_integer(spot));
    return json_pack("{s:o,s:o,s:b,s:o}", "from", game_corner_json(move->from), "to",
                     game_corner_json(move->to), "newSpot", move->new_spot, "enclosed", enclosed);
}

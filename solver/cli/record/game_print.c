#include "cli/record/game_print.h"

#include <stdlib.h>

#include "cli/io/output.h"
#include "cli/record/game_moves.h"
#include "game/position/notation.h"

static const char *const PLAYERS[] = {NULL, "first", "second"};

/* The player who wins, given the outcome after so many moves; NULL if it is unknown. */
static const char *winner_name(Outcome outcome, size_t played) {
    if (outcome == OUTCOME_UNKNOWN)
        return NULL;
    return PLAYERS[1 + (played + (outcome == OUTCOME_LOSS)) % 2];
}

static bool is_finished(const RecordedGame *game) {
    const Readings *last = &game->replay.after[game->replay.played];
    return last->count == 1 && !last->positions[0].count;
}

/* For the player to move after the last legal move. */
static Outcome last_outcome(const RecordedGame *game, const Verdict *verdicts) {
    if (is_finished(game))
        return rules_misere(game->rules) ? OUTCOME_WIN : OUTCOME_LOSS;
    return verdicts ? verdicts[game->replay.played].outcome : OUTCOME_UNKNOWN;
}

static void write_readings(Jsonl *json, const Readings *readings) {
    if (readings->count == 1) {
        output_position(json, "position", readings->positions);
        return;
    }
    jsonl_null(json, "position");
    jsonl_array(json, "readings");
    for (size_t i = 0; i < readings->count; i++)
        output_position(json, NULL, &readings->positions[i]);
    jsonl_close(json);
}

static void write_outcome(Jsonl *json, Outcome outcome, size_t played) {
    jsonl_string(json, "outcome", outcome_name(outcome));
    jsonl_string(json, "winner", winner_name(outcome, played));
}

static void write_move(Jsonl *json, const RecordedGame *game, size_t index) {
    char *move = game_move_text(game, index);
    jsonl_count(json, "number", index + 1);
    jsonl_string(json, "move", move);
    free(move);
}

static void write_step(Jsonl *json, const RecordedGame *game, const Verdict *verdicts,
                       size_t played) {
    jsonl_object(json, NULL);
    write_move(json, game, played - 1);
    write_readings(json, &game->replay.after[played]);
    if (verdicts) {
        write_outcome(json, verdicts[played].outcome, played);
        jsonl_bool(json, "mistake", verdicts[played].mistake);
        jsonl_string(json, "winning_move", verdicts[played].better);
        if (verdicts[played].better_ambiguous)
            jsonl_bool(json, "move_ambiguous", true);
    }
    jsonl_close(json);
}

void game_print_json(const RecordedGame *game, const Verdict *verdicts) {
    const Replay *replay = &game->replay;
    Jsonl json = jsonl_begin(stdout);
    jsonl_string(&json, "input", game->text);
    jsonl_count(&json, "spots", game->record.spots);
    jsonl_string(&json, "rules", rules_name(game->rules));
    jsonl_bool(&json, "legal", replay->legal);
    jsonl_count(&json, "moves", replay->played);
    write_readings(&json, &replay->after[replay->played]);
    jsonl_bool(&json, "finished", is_finished(game));
    write_outcome(&json, last_outcome(game, verdicts), replay->played);
    jsonl_string(&json, "recorded_winner", PLAYERS[game->record.winner]);
    if (!replay->legal) {
        jsonl_object(&json, "illegal_move");
        write_move(&json, game, replay->played);
        jsonl_string(&json, "reason", replay->reason.message);
        jsonl_close(&json);
    }
    jsonl_array(&json, "steps");
    for (size_t played = 1; played <= replay->played; played++)
        write_step(&json, game, verdicts, played);
    jsonl_close(&json);
    jsonl_end(&json);
}

static int move_width(const RecordedGame *game) {
    int width = game_widen(0, "start");
    for (size_t i = 0; i < game->replay.played; i++) {
        char *move = game_move_text(game, i);
        width = game_widen(width, move);
        free(move);
    }
    return width;
}

static void print_verdict(const Verdict *verdict, size_t played) {
    const char *winner = winner_name(verdict->outcome, played);
    char text[sizeof "second wins"];
    if (winner)
        (void)snprintf(text, sizeof text, "%s wins", winner);
    (void)printf("%-13s", winner ? text : verdict->divided ? "either wins" : "unknown");
}

static void print_mistake(const Verdict *verdict) {
    (void)fputs("     ?? this threw the win away", stdout);
    if (verdict->better)
        (void)printf("; %s wins%s", verdict->better,
                     verdict->better_ambiguous ? GAME_AMBIGUOUS_MOVE : "");
    (void)putchar('\n');
}

static void print_step(const RecordedGame *game, const Verdict *verdicts, size_t played,
                       int width) {
    const Readings *readings = &game->replay.after[played];
    char *move = played ? game_move_text(game, played - 1) : NULL;
    (void)printf("%3.0zu  %-*s  ", played, width, move ? move : "start");
    free(move);
    if (verdicts)
        print_verdict(&verdicts[played], played);
    for (size_t i = 0; i < readings->count; i++) {
        char *text = notation_write(&readings->positions[i]);
        (void)printf("%s%s", i ? "  or  " : "", text);
        free(text);
    }
    (void)putchar('\n');
    if (verdicts && verdicts[played].mistake)
        print_mistake(&verdicts[played]);
}

static void print_ending(const RecordedGame *game, const Verdict *verdicts) {
    size_t played = game->replay.played;
    size_t readings = game->replay.after[played].count;
    const char *winner = winner_name(last_outcome(game, verdicts), played);
    (void)printf("%zu legal move%s; ", played, played == 1 ? "" : "s");
    if (readings > 1)
        (void)printf("the record is ambiguous, with %zu readings; ", readings);
    if (is_finished(game))
        (void)printf("the game is over, and the %s player has won", winner);
    else if (winner)
        (void)printf("with best play from here the %s player wins", winner);
    else
        (void)printf("the %s player is to move", PLAYERS[1 + played % 2]);
    if (game->record.winner)
        (void)printf("; the record gives the game to the %s player", PLAYERS[game->record.winner]);
    (void)putchar('\n');
}

void game_print_text(const RecordedGame *game, const Verdict *verdicts) {
    int width = move_width(game);
    (void)printf("%u spot%s, %s play\n", game->record.spots, game->record.spots == 1 ? "" : "s",
                 rules_name(game->rules));
    for (size_t played = 0; played <= game->replay.played; played++)
        print_step(game, verdicts, played, width);
    if (game->replay.legal) {
        print_ending(game, verdicts);
        return;
    }
    Error illegal;
    game_explain_illegal(game, &illegal);
    (void)puts(illegal.message);
}

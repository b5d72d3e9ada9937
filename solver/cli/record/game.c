#include "cli/record/game.h"

#include <stdlib.h>

#include "base/text/words.h"

static bool choose_rules(RecordedGame *game, const Options *options, Error *error) {
    Rules asked = options->rules;
    char sign = game->record.sign;
    bool misere = sign ? sign == '-' : rules_misere(asked);
    /* Black-and-White alone says nothing of who wins at the end. */
    if (options->source[OPTION_rules] == FROM_COMMAND_LINE && asked != RULES_BLACK_WHITE &&
        misere != rules_misere(asked))
        return error_at(error, 1, "the record's '%c' means %s play, which --rules %s is not", sign,
                        misere ? "misere" : "normal", rules_name(asked));
    if (options->source[OPTION_rules] == FROM_COMMAND_LINE && asked == RULES_NORMAL &&
        game->record.black_white)
        return error_at(error, 1, "the record says %s, which --rules normal is not",
                        RECORD_BLACK_WHITE);
    if (rules_black_white(asked) || game->record.black_white)
        game->rules = misere ? RULES_BLACK_WHITE_MISERE : RULES_BLACK_WHITE;
    else
        game->rules = misere ? RULES_MISERE : RULES_NORMAL;
    return true;
}

bool game_read(RecordedGame *game, const char *text, const Options *options,
               const WorkLimits *limits, Error *error) {
    *game = (RecordedGame){.text = text};
    if (record_parse(text, strlen(text), &game->record, error) &&
        choose_rules(game, options, error) &&
        replay_record_within(&game->record, game->rules, limits, &game->replay, error))
        return true;
    game_free(game);
    return false;
}

bool game_read_argument(RecordedGame *game, const char *text, const Options *options,
                        const WorkLimits *limits, Error *error) {
    if (game_read(game, text, options, limits, error))
        return true;
    if (!error->column)
        return false;
    char excerpt[WORDS_EXCERPT_SIZE];
    size_t column = error->column;
    error->column = 0;
    return error_prefix(
        error, "record '%s', column %zu: ", words_excerpt(text, strlen(text), excerpt), column);
}

void game_free(RecordedGame *game) {
    record_free(&game->record);
    replay_free(&game->replay);
}

char *game_move_text(const RecordedGame *game, size_t index) {
    return record_move_text(&game->record.moves[index]);
}

int game_widen(int width, const char *move) {
    enum { WIDTH_MAX = 24 };
    int length = (int)strlen(move);
    return length > width && length <= WIDTH_MAX ? length : width;
}

bool game_explain_illegal(const RecordedGame *game, Error *error) {
    size_t index = game->replay.played;
    char excerpt[WORDS_EXCERPT_SIZE];
    char *move = game_move_text(game, index);
    bool bare = !game->record.moves[index].created && !rules_black_white(game->rules);
    error_set(error, STATUS_NEGATIVE, "move %zu, %s, is illegal: %s%s", index + 1,
              words_excerpt(move, strlen(move), excerpt), game->replay.reason.message,
              bare ? " (see --rules)" : "");
    free(move);
    return false;
}

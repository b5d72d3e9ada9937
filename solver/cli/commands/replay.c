/* sprouts replay: plays through games in WGOSA notation. */
#include <stdlib.h>

#include "base/bytes.h"
#include "base/text/lines.h"
#include "cli/command.h"
#include "cli/io/study_session.h"
#include "cli/launch.h"
#include "cli/record/game_print.h"

/* A file may hold very many games. All are checked before any is printed, so each is played twice;
 * with --solve its positions are kept instead. */
typedef struct {
    const Options *options;
    WorkLimits limits;
    Buffer texts;          /* each ends in a NUL */
    size_t arguments_size; /* of those that did not come from a file */
    unsigned rule_sets;    /* a bit for each that is played */
    Review *reviews;       /* with --solve */
    size_t count, capacity, review_bytes;
} Games;

/* Takes `game` over. */
static bool add_game(Games *games, RecordedGame *game, Error *error) {
    buffer_add(&games->texts, game->text, strlen(game->text) + 1);
    games->rule_sets |= 1U << game->rules;
    if (games->options->solve) {
        games->reviews =
            alloc_reserve(games->reviews, &games->capacity, games->count + 1, sizeof(Review));
        games->review_bytes += review_begin(&games->reviews[games->count++], game);
    } else {
        game_free(game);
    }
    return work_limits_check(&games->limits, games->texts.size + games->review_bytes, "the games",
                             error);
}

static bool add_line(void *context, const char *text, Error *error) {
    Games *games = context;
    RecordedGame game;
    return game_read(&game, text, games->options, &games->limits, error) &&
           add_game(games, &game, error);
}

static bool read_games(Games *games, Error *error) {
    const Options *options = games->options;
    if (!options->arguments.count && !options->file.count)
        return error_set(error, STATUS_USAGE,
                         "no record: give one in quotes, such as '3+ 1(4)2', or --file");
    for (size_t i = 0; i < options->arguments.count; i++) {
        RecordedGame game;
        if (!game_read_argument(&game, options->arguments.items[i], options, &games->limits,
                                error) ||
            !add_game(games, &game, error))
            return false;
    }
    games->arguments_size = games->texts.size;
    /* The process that started the ranks has read the files, which may have been pipes. */
    if (launch_is_child())
        return lines_read_items("-", add_line, games, error);
    for (size_t i = 0; i < options->file.count; i++)
        if (!lines_read_items(options->file.items[i], add_line, games, error))
            return false;
    return games->texts.size || error_set(error, STATUS_USAGE, "no record: --file %s holds none",
                                          options->file.items[0]);
}

/* Prints a game, and returns whether it is legal. */
static bool print_game(const Options *options, const RecordedGame *game, const Verdict *verdicts,
                       bool first) {
    if (!first && !options->json)
        (void)putchar('\n');
    (options->json ? game_print_json : game_print_text)(game, verdicts);
    return game->replay.legal;
}

static void replay_all(const Games *games, Error *error) {
    const char *texts = (const char *)games->texts.bytes;
    bool legal = true;
    for (size_t at = 0; at < games->texts.size && !ferror(stdout); at += strlen(texts + at) + 1) {
        RecordedGame game;
        if (!game_read(&game, texts + at, games->options, &games->limits, error))
            return;
        legal &= print_game(games->options, &game, NULL, !at);
        game_free(&game);
    }
    *error = (Error){.status = legal ? STATUS_OK : STATUS_NEGATIVE};
}

/* One rule set after another, within the time limit that `started` has begun. */
static void review_all(Games *games, const Session *started, Error *error) {
    const Options *options = games->options;
    *error = (Error){0};
    for (Rules rules = 0; rules < RULES_COUNT; rules++) {
        if (!(games->rule_sets >> rules & 1))
            continue;
        Session session = *started;
        session.rules = rules;
        session.subject = (const char *)games->texts.bytes;
        if (!session_open(&session, error))
            return;
        WorkLimits limits = {games->limits.memory, session_poll, &session};
        Error own;
        bool ok = review_games(session.engine, rules, games->reviews, games->count,
                               options->time_limit > 0, &limits, &own);
        bool printable = study_session_close(&session, ok, 0, &own);
        if (own.status != STATUS_OK)
            *error = own;
        if (!printable)
            return;
    }
    for (size_t i = 0; i < games->count && !ferror(stdout); i++) {
        RecordedGame game = review_game(&games->reviews[i]);
        if (!print_game(options, &game, games->reviews[i].verdicts, !i) &&
            error->status == STATUS_OK)
            error->status = STATUS_NEGATIVE;
        record_free(&game.record);
    }
}

static void solve_all(Games *games, const Session *started, Error *error) {
    const Options *options = games->options;
    if ((options->jobs || launch_has_workers()) && games->rule_sets & (games->rule_sets - 1)) {
        error_set(error, STATUS_USAGE,
                  "workers play one rule set: solve normal and misere games in separate runs");
    } else if (launch_needed((unsigned)options->jobs)) {
        for (size_t i = 0; i < games->texts.size; i++)
            games->texts.bytes[i] = games->texts.bytes[i] ? games->texts.bytes[i] : '\n';
        buffer_add(&games->texts, "", 1);
        (void)study_session_delegate(options, (char *)games->texts.bytes + games->arguments_size,
                                     error);
    } else {
        review_all(games, started, error);
    }
}

static Status run(const Options *options, Error *error) {
    Session started = {.options = options, .record = true, .parallel = true};
    Games games = {.options = options, .limits = study_session_start(&started)};
    if (read_games(&games, error)) {
        session_start(&started);
        if (options->solve)
            solve_all(&games, &started, error);
        else
            replay_all(&games, error);
    }
    for (size_t i = 0; i < games.count; i++)
        review_free(&games.reviews[i]);
    free(games.reviews);
    free(games.texts.bytes);
    return error->status;
}

const Command COMMAND_REPLAY = {
    .name = "replay",
    .arguments = "RECORD...",
    .summary = "play through games in WGOSA notation",
    .details = "Prints the position after each move of a game as the World Game of Sprouts "
               "Association writes it. An illegal move is named with the reason, and gives status "
               "1. Where a record can be read in several ways, all are listed.\n"
               "With --solve it says who is winning after each move, marks each move that threw a "
               "win away, and gives a winning move there. The smallest positions come first, "
               "and what it learns is stored.",
    .options = "file solve book jobs time-limit memory weights",
    .examples = {{"sprouts replay '8+ 1(9)2 1(10)1[3,4] 3(11)10'", "the position after each move"},
                 {"sprouts replay '5+ 1(6)2 1(7)2[3]' --solve", "who went wrong, and where"},
                 {"sprouts replay --file games.txt --json", "one game a line"}},
    .parallel = true,
    .run = run,
};

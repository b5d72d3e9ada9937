/* sprouts replay: plays through games in WGOSA notation. */
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "base/lines.h"
#include "cli/command.h"
#include "cli/launch.h"
#include "cli/record/game_print.h"
#include "cluster/net/transport.h"

/* A game is kept as its text, and played again when it is needed: a file may hold very many. */
typedef struct {
    char *text;
    Rules rules;
    Review review; /* with --solve */
} Entry;

typedef struct {
    const Options *options;
    size_t count, capacity;
    Entry *items;
} Entries;

/* Frees `game`. */
static void add_entry(Entries *entries, RecordedGame *game) {
    size_t size = strlen(game->text) + 1;
    entries->items =
        alloc_reserve(entries->items, &entries->capacity, entries->count + 1, sizeof(Entry));
    entries->items[entries->count++] =
        (Entry){memcpy(alloc_zeroed(size, 1), game->text, size), game->rules,
                entries->options->solve ? review_create(game) : (Review){0}};
    game_free(game);
}

static bool add_line(void *context, const char *text, Error *error) {
    Entries *entries = context;
    RecordedGame game;
    if (!game_read(&game, text, entries->options, error))
        return false;
    add_entry(entries, &game);
    return true;
}

static bool read_entries(Entries *entries, Error *error) {
    const Options *options = entries->options;
    if (!options->arguments.count && !options->file.count)
        return error_set(error, STATUS_USAGE,
                         "no record: give one in quotes, such as '3+ 1(4)2', or --file");
    for (size_t i = 0; i < options->arguments.count; i++) {
        RecordedGame game;
        if (!game_read_argument(&game, options->arguments.items[i], options, error))
            return false;
        add_entry(entries, &game);
    }
    /* The process that started the ranks has read the files, which may have been pipes. */
    if (launch_is_child())
        return lines_read_items("-", add_line, entries, error);
    for (size_t i = 0; i < options->file.count; i++)
        if (!lines_read_items(options->file.items[i], add_line, entries, error))
            return false;
    return entries->count || error_set(error, STATUS_USAGE, "no record: --file %s holds none",
                                       options->file.items[0]);
}

static RecordedGame replay_entry(const Entries *entries, const Entry *entry) {
    RecordedGame game;
    Error error;
    if (!game_read(&game, entry->text, entries->options, &error))
        abort(); /* it was read before */
    return game;
}

static const Entry *find_rules(const Entries *entries, bool misere) {
    for (size_t i = 0; i < entries->count; i++)
        if (rules_misere(entries->items[i].rules) == misere)
            return &entries->items[i];
    return NULL;
}

static bool review_rules(Entries *entries, const Entry *first, const Options *options,
                         Error *error) {
    Oracle *oracle = oracle_open(options, first->rules, first->text, error);
    if (!oracle)
        return false;
    for (Entry *entry = entries->items; entry < entries->items + entries->count; entry++) {
        if (entry->rules != first->rules)
            continue;
        RecordedGame game = replay_entry(entries, entry);
        review_game(&game, oracle, &entry->review);
        game_free(&game);
    }
    return oracle_close(oracle, error);
}

/* Normal games and then misere ones, within one time limit. */
static bool review_all(Entries *entries, Error *error) {
    Options options = *entries->options;
    double deadline = clock_now() + options.time_limit;
    for (int misere = 0; misere <= 1; misere++) {
        const Entry *first = find_rules(entries, misere);
        if (first && !review_rules(entries, first, &options, error))
            return false;
        if (options.time_limit > 0)
            options.time_limit = fmax(deadline - clock_now(), DBL_MIN);
    }
    return true;
}

static Status review_through_mpirun(const Entries *entries, Error *error) {
    char *input = NULL;
    size_t length = 0;
    size_t capacity = 0;
    for (size_t i = entries->options->arguments.count; i < entries->count; i++) {
        input = alloc_reserve(input, &capacity, length + strlen(entries->items[i].text) + 2, 1);
        length += (size_t)sprintf(input + length, "%s\n", entries->items[i].text);
    }
    Status status = STATUS_OK;
    if (!launch_run((unsigned)entries->options->jobs, input ? input : "", &status, error))
        status = error->status;
    free(input);
    return status;
}

static Status print_all(const Entries *entries) {
    Status status = STATUS_OK;
    for (size_t i = 0; i < entries->count && !ferror(stdout); i++) {
        RecordedGame game = replay_entry(entries, &entries->items[i]);
        if (i && !entries->options->json)
            (void)putchar('\n');
        (entries->options->json ? game_print_json
                                : game_print_text)(&game, entries->items[i].review.verdicts);
        if (!game.replay.legal)
            status = STATUS_NEGATIVE;
        game_free(&game);
    }
    return status;
}

static Status replay_all(Entries *entries, Error *error) {
    const Options *options = entries->options;
    if (!options->solve)
        return print_all(entries);
    if ((options->jobs || transport_has_peers()) && find_rules(entries, false) &&
        find_rules(entries, true)) {
        error_set(error, STATUS_USAGE,
                  "workers play one rule set: solve normal and misere games in separate runs");
        return error->status;
    }
    if (launch_needed((unsigned)options->jobs))
        return review_through_mpirun(entries, error);
    if (review_all(entries, error))
        return print_all(entries);
    if (error->status == STATUS_STOPPED)
        print_all(entries);
    return error->status;
}

static Status run(const Options *options, Error *error) {
    Entries entries = {.options = options};
    Status status = read_entries(&entries, error) ? replay_all(&entries, error) : error->status;
    for (size_t i = 0; i < entries.count; i++) {
        free(entries.items[i].text);
        review_free(&entries.items[i].review);
    }
    free(entries.items);
    return status;
}

const Command COMMAND_REPLAY = {
    .name = "replay",
    .arguments = "RECORD...",
    .summary = "play through games in WGOSA notation",
    .details = "Prints the position after each move of a game as the World Game of Sprouts "
               "Association writes it. An illegal move is named with the reason, and gives status "
               "1. Where a record can be read in several ways, all are listed.\n"
               "With --solve it says who is winning after each move, marks each move that threw a "
               "win away, and gives a winning move there. It works from the last move backwards, "
               "and stores what it learns.",
    .options = "file solve jobs time-limit memory weights",
    .examples = {{"sprouts replay '8+ 1(9)2 1(10)1[3,4] 3(11)10'", "the position after each move"},
                 {"sprouts replay '5+ 1(6)2 1(7)2[3]' --solve", "who went wrong, and where"},
                 {"sprouts replay --file games.txt --json", "one game a line"}},
    .parallel = true,
    .run = run,
};

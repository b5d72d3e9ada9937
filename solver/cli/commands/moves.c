/* sprouts moves: the result of each distinct move, the winning ones first. */
#include <stdlib.h>

#include "base/alloc.h"
#include "cli/command.h"
#include "cli/io/oracle.h"
#include "cli/io/output.h"
#include "cli/launch.h"
#include "cli/record/game_moves.h"
#include "game/movegen/moves.h"
#include "game/position/notation.h"

enum { MOVES_MAX = 1000000 };

typedef struct {
    const Target *target;
    Rules rules;
    Answer answer; /* the target's */
    size_t count;
    Position *children;
    Answer *answers;        /* for the player who moves next */
    const NamedMove *names; /* where the target is a record; else NULL */
    int name_width;
} Listing;

/* The groups of the list, by the outcome of a move's result. */
static const struct {
    Outcome outcome;
    const char *label;
} GROUPS[] = {{OUTCOME_LOSS, "wins"}, {OUTCOME_UNKNOWN, "unknown"}, {OUTCOME_WIN, "loses"}};

static size_t count_results(const Listing *listing, Outcome outcome) {
    size_t count = 0;
    for (size_t i = 0; i < listing->count; i++)
        count += listing->answers[i].outcome == outcome;
    return count;
}

/* The target comes first: its ladder makes every move cheaper, and its proof has a winning move,
 * which is then known even if the run is stopped. */
static void answer_all(Listing *listing, Oracle *oracle) {
    listing->answer = oracle_answer(oracle, &listing->target->position);
    for (size_t i = 0; i < listing->count; i++) {
        listing->answers[i] = oracle_answer(oracle, &listing->children[i]);
        /* The database need not keep the cheap facts that prove a loss. */
        if (listing->answers[i].outcome == OUTCOME_UNKNOWN &&
            listing->answer.outcome == OUTCOME_LOSS)
            listing->answers[i].outcome = OUTCOME_WIN;
    }
    if (listing->answer.outcome != OUTCOME_UNKNOWN)
        return;
    if (count_results(listing, OUTCOME_LOSS))
        listing->answer.outcome = OUTCOME_WIN;
    else if (listing->count && !count_results(listing, OUTCOME_UNKNOWN))
        listing->answer.outcome = OUTCOME_LOSS;
}

static void print_heading(const Listing *listing) {
    output_sentence(stdout, listing->target, listing->rules, (Answer){listing->answer.outcome, -1});
    if (listing->count)
        (void)printf("; %zu distinct move%s\n", listing->count, listing->count == 1 ? "" : "s");
    else
        (void)puts("; no move is left");
}

static void print_move(const Listing *listing, size_t index, const char *label) {
    char *text = notation_write(&listing->children[index]);
    (void)printf("  %-8s ", label);
    if (listing->names)
        (void)printf("%-*s  ", listing->name_width, listing->names[index].text);
    (void)fputs(text, stdout);
    free(text);
    if (listing->answers[index].nimber > 0)
        (void)printf("  (nimber %d)", listing->answers[index].nimber);
    if (listing->names && listing->names[index].ambiguous)
        (void)fputs(GAME_AMBIGUOUS_MOVE, stdout);
    (void)putchar('\n');
}

static void print_move_json(const Listing *listing, size_t index) {
    Answer answer = listing->answers[index];
    Jsonl json = jsonl_begin(stdout);
    if (listing->names) {
        jsonl_string(&json, "move", listing->names[index].text);
        jsonl_bool(&json, "move_ambiguous", listing->names[index].ambiguous);
    }
    output_position(&json, "position", &listing->children[index]);
    output_answer(&json, answer);
    if (answer.outcome == OUTCOME_UNKNOWN)
        jsonl_null(&json, "winning");
    else
        jsonl_bool(&json, "winning", answer.outcome == OUTCOME_LOSS);
    jsonl_end(&json);
}

static void print_listing(const Listing *listing, bool json) {
    if (!json)
        print_heading(listing);
    for (size_t group = 0; group < sizeof GROUPS / sizeof *GROUPS; group++) {
        for (size_t i = 0; i < listing->count; i++) {
            if (listing->answers[i].outcome != GROUPS[group].outcome)
                continue;
            if (json)
                print_move_json(listing, i);
            else
                print_move(listing, i, GROUPS[group].label);
        }
    }
}

static Status answer_and_print(Listing *listing, const Options *options, Error *error) {
    if (options->solve && launch_needed((unsigned)options->jobs)) {
        Status status = STATUS_OK;
        return launch_run((unsigned)options->jobs, NULL, &status, error) ? status : error->status;
    }
    Oracle *oracle = oracle_open(options, listing->rules, listing->target->input, error);
    if (!oracle)
        return error->status;
    listing->answers = alloc_zeroed(listing->count, sizeof *listing->answers);
    answer_all(listing, oracle);
    Status status = oracle_close(oracle, error) ? STATUS_OK : error->status;
    if (status == STATUS_OK || status == STATUS_STOPPED)
        print_listing(listing, options->json);
    free(listing->answers);
    return status;
}

static Status list_moves(Listing *listing, const Options *options, Error *error) {
    if (!position_children(&listing->target->position, listing->rules, MOVES_MAX,
                           &listing->children, &listing->count)) {
        error_set(error, STATUS_USAGE, "the position has more than %d distinct moves", MOVES_MAX);
        return error->status;
    }
    Status status = answer_and_print(listing, options, error);
    for (size_t i = 0; i < listing->count; i++)
        position_free(&listing->children[i]);
    free(listing->children);
    return status;
}

static Status list_game_moves(const RecordedGame *game, const Options *options, Error *error) {
    NamedMoves moves;
    if (!game_moves_at_end(game, options, &moves, error))
        return error->status;
    Target target = {.input = (char *)game->text,
                     .position = game->replay.after[game->replay.played].positions[0]};
    Listing listing = {.target = &target,
                       .rules = game->rules,
                       .count = moves.count,
                       .children = alloc_zeroed(moves.count, sizeof(Position)),
                       .names = moves.items};
    for (size_t i = 0; i < moves.count; i++) {
        listing.children[i] = moves.items[i].child;
        listing.name_width = game_widen(listing.name_width, moves.items[i].text);
    }
    Status status = answer_and_print(&listing, options, error);
    free(listing.children);
    game_moves_free(&moves);
    return status;
}

static Status run(const Options *options, Error *error) {
    const char *text = options->arguments.count == 1 ? options->arguments.items[0] : "";
    if (record_recognize(text, strlen(text))) {
        RecordedGame game;
        if (!game_read_argument(&game, text, options, error))
            return error->status;
        Status status = list_game_moves(&game, options, error);
        game_free(&game);
        return status;
    }
    Targets targets;
    if (!targets_read_one(&targets, options, error))
        return error->status;
    Listing listing = {.target = targets.items, .rules = options->rules};
    Status status = list_moves(&listing, options, error);
    targets_free(&targets);
    return status;
}

const Command COMMAND_MOVES = {
    .name = "moves",
    .arguments = "TARGET",
    .summary = "list the result of each move, winning moves first",
    .details = "Lists the position that each distinct move leaves, with what the database knows of "
               "it: first the moves that win, then the open ones, then those that lose. With "
               "--solve it proves them all, and stores what it learns. The target may be a game "
               "record, as for replay; the moves are then written in its notation.\n"
               "In JSON, the outcome is that of the position left, for the player who moves next; "
               "so a winning move has the outcome loss.",
    .options = "solve nimber jobs time-limit memory weights",
    .examples = {{"sprouts moves 11", "what is known of each opening move from 11 spots"},
                 {"sprouts moves '0*2.AB|0*2.AB' --solve", "every reply, proved"},
                 {"sprouts moves '8+ 1(9)2' --solve", "the replies to play on paper"},
                 {"sprouts moves 5 --solve --nimber --json", "the nimber of each result"}},
    .parallel = true,
    .run = run,
};

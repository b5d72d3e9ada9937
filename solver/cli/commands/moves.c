/* sprouts moves: the result of each distinct move, the winning ones first. */
#include <stdlib.h>

#include "cli/command.h"
#include "cli/io/output.h"
#include "cli/io/study_session.h"
#include "cli/record/game_moves.h"
#include "game/movegen/children.h"
#include "game/position/notation.h"
#include "study/move_answers.h"

typedef struct {
    const Target *target;
    Rules rules;
    NamedMoves moves; /* with no names unless the target is a record */
    int name_width;
    MoveAnswers found;
} Listing;

/* The groups of the list, by the outcome of a move's result. */
static const struct {
    Outcome outcome;
    const char *label;
} GROUPS[] = {{OUTCOME_LOSS, "wins"}, {OUTCOME_UNKNOWN, "unknown"}, {OUTCOME_WIN, "loses"}};

static void print_heading(const Listing *listing) {
    size_t count = listing->moves.children.count;
    output_sentence(stdout, listing->target, listing->rules,
                    (Answer){listing->found.answer.outcome, -1});
    if (count)
        (void)printf("; %zu distinct move%s\n", count, count == 1 ? "" : "s");
    else
        (void)puts("; no move is left");
}

static void print_move(const Listing *listing, size_t index, const char *label) {
    char *text = notation_write(&listing->moves.children.items[index]);
    (void)printf("  %-8s ", label);
    if (listing->moves.names)
        (void)printf("%-*s  ", listing->name_width, listing->moves.names[index].text);
    (void)fputs(text, stdout);
    free(text);
    if (listing->found.answers[index].nimber > 0)
        (void)printf("  (nimber %d)", listing->found.answers[index].nimber);
    if (listing->moves.names && listing->moves.names[index].ambiguous)
        (void)fputs(GAME_AMBIGUOUS_MOVE, stdout);
    (void)putchar('\n');
}

static void print_move_json(const Listing *listing, size_t index) {
    Answer answer = listing->found.answers[index];
    Jsonl json = jsonl_begin(stdout);
    if (listing->moves.names) {
        jsonl_string(&json, "move", listing->moves.names[index].text);
        jsonl_bool(&json, "move_ambiguous", listing->moves.names[index].ambiguous);
    }
    output_position(&json, "position", &listing->moves.children.items[index]);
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
        for (size_t i = 0; i < listing->moves.children.count; i++) {
            if (listing->found.answers[i].outcome != GROUPS[group].outcome)
                continue;
            if (json)
                print_move_json(listing, i);
            else
                print_move(listing, i, GROUPS[group].label);
        }
    }
}

static void advise(const Listing *listing, const Options *options, bool has_source) {
    Error ignored; /* the book was not asked for */
    Book *book = options->book ? NULL : book_open(NULL, listing->rules, &ignored);
    (void)fflush(stdout);
    if (!has_source)
        (void)fprintf(stderr, "sprouts: there is no database at %s; --solve finds the answers\n",
                      options->db);
    if (book && listing->found.answer.outcome == OUTCOME_UNKNOWN &&
        book_result(book, &listing->target->position).outcome != OUTCOME_UNKNOWN)
        (void)fputs("sprouts: the book has a proof of this position: add --book\n", stderr);
    book_close(book);
}

static void answer_and_print(Listing *listing, Session *session, Error *error) {
    const Options *options = session->options;
    if (!session_open(session, error))
        return;
    bool has_source = session->store || options->book;
    MoveAnswers *found = &listing->found;
    *found = (MoveAnswers){.position = &listing->target->position,
                           .children = &listing->moves.children,
                           .nimber = options->nimber,
                           .budget = options->solve ? study_session_budget(options) : 0,
                           .rounds = options->time_limit > 0 || options->budget};
    session->progress.sample.count = found->children->count;
    bool ok = move_answers_find(session->engine, found, error);
    session->progress.sample.solved = found->children->count - found->open;
    if (study_session_close(session, ok, found->open, error))
        print_listing(listing, options->json);
    if (found->open && error->status == STATUS_OK && !options->quiet)
        advise(listing, options, has_source);
    free(found->answers);
}

/* `game` is NULL unless the target is the end of a record. */
static void list_moves(const Target *target, const RecordedGame *game, Session *session,
                       const WorkLimits *limits, Error *error) {
    const Options *options = session->options;
    Listing listing = {.target = target, .rules = game ? game->rules : options->rules};
    session->rules = listing.rules;
    session->subject = target->input;
    if (game ? !game_moves_at_end(game, options, limits, &listing.moves, error)
             : !children_list(&target->position, listing.rules, limits, &listing.moves.children,
                              error)) {
        if (error->status == STATUS_STOPPED)
            error_prefix(error, "the moves are not yet listed: ");
        return;
    }
    for (size_t i = 0; game && i < listing.moves.children.count; i++)
        listing.name_width = game_widen(listing.name_width, listing.moves.names[i].text);
    answer_and_print(&listing, session, error);
    game_moves_free(&listing.moves);
}

static Status run(const Options *options, Error *error) {
    if (options->source[OPTION_budget] == FROM_COMMAND_LINE && !options->solve) {
        error_set(error, STATUS_USAGE, "--budget bounds a search, so it needs --solve");
        return error->status;
    }
    if (options->solve && study_session_delegate(options, NULL, error))
        return error->status;
    Session session = {.options = options, .record = options->solve, .parallel = options->solve};
    WorkLimits limits = study_session_start(&session);
    session_start(&session);
    const char *text = options->arguments.count == 1 ? options->arguments.items[0] : "";
    RecordedGame game;
    Targets targets;
    if (!record_recognize(text, strlen(text))) {
        if (targets_open_one(&targets, options, error)) {
            list_moves(targets.items, NULL, &session, &limits, error);
            targets_free(&targets);
        }
    } else if (game_read_argument(&game, text, options, &limits, error)) {
        Target target = {.input = (char *)text,
                         .position = game.replay.after[game.replay.played].positions[0]};
        list_moves(&target, &game, &session, &limits, error);
        game_free(&game);
    }
    return error->status;
}

const Command COMMAND_MOVES = {
    .name = "moves",
    .arguments = "TARGET",
    .summary = "list the result of each move, winning moves first",
    .details = "Lists the position that each distinct move leaves, with what the database knows of "
               "it: first the moves that win, then the open ones, then those that lose. With "
               "--solve it proves them all, and stores what it learns. With --time-limit or "
               "--budget it goes round them with growing budgets, so that a hard move does not "
               "hide the easy ones. The target may be a game "
               "record, as for replay; the moves are then written in its notation.\n"
               "In JSON, the outcome is that of the position left, for the player who moves next; "
               "so a winning move has the outcome loss.",
    .options = "solve book nimber jobs time-limit budget memory weights",
    .examples = {{"sprouts moves 11", "what is known of each opening move from 11 spots"},
                 {"sprouts moves '0*2.AB|0*2.AB' --solve", "every reply, proved"},
                 {"sprouts moves 23 --solve --time-limit 15",
                  "as many as can be proved in that time"},
                 {"sprouts moves '8+ 1(9)2' --solve", "the replies to play on paper"},
                 {"sprouts moves 5 --solve --nimber --json", "the nimber of each result"}},
    .parallel = true,
    .run = run,
};

/* sprouts facts: the opening moves of a game, and how long it can last. */
#include <stdlib.h>

#include "base/alloc.h"
#include "cli/help.h"
#include "cli/io/output.h"
#include "game/analysis/game_counts.h"
#include "game/movegen/children.h"
#include "game/record/replay.h"

typedef struct {
    unsigned spots;
    GameCounts counts;
    bool searched;            /* `distinct_openings` is a count of canonical forms */
    char *shortest, *longest; /* example games, or NULL */
    const char *winner;       /* "first" or "second" where the length decides it, else NULL */
} Report;

static unsigned search_openings(const Position *start) {
    PositionList children;
    Error impossible; /* a start has few */
    (void)children_list(start, RULES_NORMAL, &(WorkLimits){0}, &children, &impossible);
    unsigned count = (unsigned)children.count;
    position_list_free(&children);
    return count;
}

static void add_examples(Report *report, Rules rules) {
    unsigned spots = report->spots;
    DrawingMove *moves = alloc_zeroed(3 * spots, sizeof *moves);
    report->shortest = replay_write(spots, rules, moves, game_counts_shortest_game(spots, moves));
    report->longest = replay_write(spots, rules, moves, game_counts_longest_game(spots, moves));
    free(moves);
}

static Report gather_report(const Target *target, const Options *options, bool with_examples) {
    unsigned spots = target->spots;
    Report report = {.spots = spots, .counts = game_counts(options->variant, spots)};
    if (options->variant == VARIANT_STANDARD) {
        if (with_examples)
            add_examples(&report, options->rules);
        report.counts.distinct_openings = search_openings(&target->position);
        report.searched = true;
    } else if (options->variant == VARIANT_BRUSSELS) {
        bool first_moves_last = report.counts.longest % 2;
        report.winner = first_moves_last != rules_misere(options->rules) ? "first" : "second";
    }
    return report;
}

static const char *openings_basis(const Report *report) {
    return report->searched ? "search" : "theorem";
}

static void print_json(const Report *report, Rules rules) {
    const GameCounts *counts = &report->counts;
    Jsonl json = jsonl_begin(stdout);
    jsonl_count(&json, "spots", report->spots);
    jsonl_string(&json, "variant", counts->name);
    jsonl_string(&json, "rules", rules_name(rules));
    jsonl_count(&json, "opening_moves", counts->openings);
    jsonl_count(&json, "distinct_openings", counts->distinct_openings);
    jsonl_count_or_null(&json, "shortest_game", counts->shortest);
    jsonl_count_or_null(&json, "longest_game", counts->longest);
    jsonl_string(&json, "shortest_example", report->shortest);
    jsonl_string(&json, "longest_example", report->longest);
    jsonl_string(&json, "fixed_winner", report->winner);
    jsonl_string(&json, "openings_reason", counts->openings_reason);
    jsonl_string(&json, "length_reason", counts->length_reason);
    jsonl_object(&json, "basis");
    jsonl_string(&json, "opening_moves", "theorem");
    jsonl_string(&json, "distinct_openings", openings_basis(report));
    jsonl_string(&json, "shortest_game", "theorem");
    jsonl_string(&json, "longest_game", "theorem");
    jsonl_close(&json);
    jsonl_end(&json);
}

static void print_reasons(const GameCounts *counts) {
    help_print_paragraphs(counts->openings_reason, stdout);
    help_print_paragraphs(counts->length_reason, stdout);
}

static void print_length(const char *label, int moves, const char *example) {
    if (moves < 0)
        (void)printf("  %-18snone, as no game ends (theorem)\n", label);
    else
        (void)printf("  %-18s%d moves (theorem)\n", label, moves);
    if (example)
        (void)printf("    %s\n", example);
}

static void print_one(const Report *report, const Target *target) {
    const GameCounts *counts = &report->counts;
    output_name(stdout, target);
    (void)printf(", %s game\n", counts->name);
    (void)printf("  %-18s%u (theorem)\n", "opening moves", counts->openings);
    (void)printf("  %-18s%u (%s)\n", "really different", counts->distinct_openings,
                 openings_basis(report));
    print_length("shortest game", counts->shortest, report->shortest);
    print_length("longest game", counts->longest, report->longest);
    if (report->winner)
        (void)printf("  %-18sthe %s player, whatever is played (theorem)\n", "winner",
                     report->winner);
}

static void print_row(const Report *report, bool first) {
    const GameCounts *counts = &report->counts;
    if (first) {
        (void)printf("spots  opening moves  really different  shortest game  longest game%s\n",
                     report->winner ? "     winner" : "");
        (void)printf("%20s%18s%15s%14s%s\n", "(theorem)",
                     report->searched ? "(search)" : "(theorem)", "(theorem)", "(theorem)",
                     report->winner ? "  (theorem)" : "");
    }
    (void)printf("%5u%15u%18u", report->spots, counts->openings, counts->distinct_openings);
    if (counts->longest < 0)
        (void)printf("%15s%14s", "endless", "endless");
    else
        (void)printf("%15d%14d", counts->shortest, counts->longest);
    if (report->winner)
        (void)printf("%11s", report->winner);
    (void)putchar('\n');
}

static bool read_spots(Targets *targets, const Options *options, Error *error) {
    if (rules_black_white(options->rules))
        return error_set(error, STATUS_USAGE,
                         "the counting facts need a new spot on each line, so not --rules %s",
                         rules_name(options->rules));
    if (!options->arguments.count)
        return error_set(error, STATUS_USAGE, "give a number of spots (5) or a range (1-10)");
    if (!targets_read(targets, options, error))
        return false;
    for (size_t i = 0; i < targets->count; i++)
        if (!targets->items[i].spots) {
            targets_free(targets);
            return error_set(error, STATUS_USAGE,
                             "facts takes numbers of spots; for a position, try 'sprouts show'");
        }
    return true;
}

static Status run(const Options *options, Error *error) {
    Targets targets = {0};
    if (!read_spots(&targets, options, error))
        return error->status;
    for (size_t i = 0; i < targets.count && !ferror(stdout); i++) {
        Report report =
            gather_report(&targets.items[i], options, options->json || targets.count == 1);
        if (options->json)
            print_json(&report, options->rules);
        else if (targets.count == 1)
            print_one(&report, &targets.items[i]);
        else
            print_row(&report, i == 0);
        if (!options->json && i + 1 == targets.count)
            print_reasons(&report.counts);
        free(report.shortest);
        free(report.longest);
    }
    targets_free(&targets);
    return STATUS_OK;
}

const Command COMMAND_FACTS = {
    .name = "facts",
    .arguments = "N...",
    .summary = "count the opening moves, and the shortest and longest game",
    .details =
        "Gives the opening moves of the N-spot game, how many are really different, and the "
        "shortest and longest game, each with an example that replay accepts. Each figure is "
        "marked as a theorem or as searched. A range gives a table.\n"
        "The variants are spots that take four lines, two new spots a line, and Brussels "
        "Sprouts.",
    .options = "variant",
    .examples = {{"sprouts facts 5", "the five-spot game"},
                 {"sprouts facts 1-10", "a table"},
                 {"sprouts facts 3 --variant brussels", "a game whose winner is fixed"}},
    .run = run,
};

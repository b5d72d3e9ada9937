/* sprouts facts: the opening moves of a game, and how long it can last. */
#include <stdlib.h>

#include "base/alloc.h"
#include "cli/help.h"
#include "cli/io/output.h"
#include "game/analysis/game_counts.h"
#include "game/movegen/moves.h"
#include "game/record/replay.h"

typedef struct {
    unsigned spots;
    GameCounts counting;
    bool searched;            /* `distinct_openings` is a count of canonical forms */
    char *shortest, *longest; /* example games, or NULL */
    const char *winner;       /* "first" or "second" where the length decides it, else NULL */
} Facts;

static unsigned search_openings(const Position *start) {
    Position *children = NULL;
    size_t count = 0;
    position_children(start, RULES_NORMAL, SIZE_MAX, &children, &count);
    for (size_t i = 0; i < count; i++)
        position_free(&children[i]);
    free(children);
    return (unsigned)count;
}

static void add_examples(Facts *facts, Rules rules) {
    unsigned spots = facts->spots;
    DrawingMove *moves = alloc_zeroed(3 * spots, sizeof *moves);
    facts->shortest = replay_write(spots, rules, moves, game_counts_shortest_game(spots, moves));
    facts->longest = replay_write(spots, rules, moves, game_counts_longest_game(spots, moves));
    free(moves);
}

static Facts facts_gather(const Target *target, const Options *options, bool with_examples) {
    unsigned spots = target->spots;
    Facts facts = {.spots = spots, .counting = game_counts(options->variant, spots)};
    if (options->variant == VARIANT_STANDARD) {
        if (with_examples)
            add_examples(&facts, options->rules);
        facts.counting.distinct_openings = search_openings(&target->position);
        facts.searched = true;
    } else if (options->variant == VARIANT_BRUSSELS) {
        bool first_moves_last = facts.counting.longest % 2;
        facts.winner = first_moves_last != rules_misere(options->rules) ? "first" : "second";
    }
    return facts;
}

static const char *openings_basis(const Facts *facts) {
    return facts->searched ? "search" : "theorem";
}

static void print_json(const Facts *facts, Rules rules) {
    const GameCounts *counting = &facts->counting;
    Jsonl json = jsonl_begin(stdout);
    jsonl_count(&json, "spots", facts->spots);
    jsonl_string(&json, "variant", counting->name);
    jsonl_string(&json, "rules", rules_name(rules));
    jsonl_count(&json, "opening_moves", counting->openings);
    jsonl_count(&json, "distinct_openings", counting->distinct_openings);
    jsonl_count_or_null(&json, "shortest_game", counting->shortest);
    jsonl_count_or_null(&json, "longest_game", counting->longest);
    jsonl_string(&json, "shortest_example", facts->shortest);
    jsonl_string(&json, "longest_example", facts->longest);
    jsonl_string(&json, "fixed_winner", facts->winner);
    jsonl_string(&json, "openings_reason", counting->openings_reason);
    jsonl_string(&json, "length_reason", counting->length_reason);
    jsonl_object(&json, "basis");
    jsonl_string(&json, "opening_moves", "theorem");
    jsonl_string(&json, "distinct_openings", openings_basis(facts));
    jsonl_string(&json, "shortest_game", "theorem");
    jsonl_string(&json, "longest_game", "theorem");
    jsonl_close(&json);
    jsonl_end(&json);
}

static void print_reasons(const GameCounts *counting) {
    help_print_paragraphs(counting->openings_reason, stdout);
    help_print_paragraphs(counting->length_reason, stdout);
}

static void print_length(const char *label, int moves, const char *example) {
    if (moves < 0)
        (void)printf("  %-18snone, as no game ends (theorem)\n", label);
    else
        (void)printf("  %-18s%d moves (theorem)\n", label, moves);
    if (example)
        (void)printf("    %s\n", example);
}

static void print_one(const Facts *facts, const Target *target) {
    const GameCounts *counting = &facts->counting;
    output_name(stdout, target);
    (void)printf(", %s game\n", counting->name);
    (void)printf("  %-18s%u (theorem)\n", "opening moves", counting->openings);
    (void)printf("  %-18s%u (%s)\n", "really different", counting->distinct_openings,
                 openings_basis(facts));
    print_length("shortest game", counting->shortest, facts->shortest);
    print_length("longest game", counting->longest, facts->longest);
    if (facts->winner)
        (void)printf("  %-18sthe %s player, whatever is played (theorem)\n", "winner",
                     facts->winner);
}

static void print_row(const Facts *facts, bool first) {
    const GameCounts *counting = &facts->counting;
    if (first) {
        (void)printf("spots  opening moves  really different  shortest game  longest game%s\n",
                     facts->winner ? "     winner" : "");
        (void)printf("%20s%18s%15s%14s%s\n", "(theorem)",
                     facts->searched ? "(search)" : "(theorem)", "(theorem)", "(theorem)",
                     facts->winner ? "  (theorem)" : "");
    }
    (void)printf("%5u%15u%18u", facts->spots, counting->openings, counting->distinct_openings);
    if (counting->longest < 0)
        (void)printf("%15s%14s", "endless", "endless");
    else
        (void)printf("%15d%14d", counting->shortest, counting->longest);
    if (facts->winner)
        (void)printf("%11s", facts->winner);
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
        Facts facts = facts_gather(&targets.items[i], options, options->json || targets.count == 1);
        if (options->json)
            print_json(&facts, options->rules);
        else if (targets.count == 1)
            print_one(&facts, &targets.items[i]);
        else
            print_row(&facts, i == 0);
        if (!options->json && i + 1 == targets.count)
            print_reasons(&facts.counting);
        free(facts.shortest);
        free(facts.longest);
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

/* sprouts show: a position's canonical form and its parts. */
#include <stdlib.h>

#include "cli/command.h"
#include "cli/io/output.h"
#include "cli/io/study_session.h"
#include "game/analysis/planar.h"
#include "game/analysis/position_stats.h"
#include "game/analysis/reachability.h"
#include "game/position/notation.h"

/* One land of a position, as a position that borrows its key. */
static Position land_alone(const Position *position, size_t index) {
    return (Position){.count = 1, .lands = &position->lands[index]};
}

static void write_fields(Jsonl *json, const Position *position) {
    PositionStats stats = position_stats(position, NULL);
    output_position(json, "position", position);
    jsonl_count(json, "lives", stats.lives);
    jsonl_count(json, "regions", stats.regions);
    jsonl_count(json, "pivots", stats.pivots);
}

static void write_reach(Jsonl *json, const Reach *reach, const Options *options) {
    jsonl_count(json, "spots", options->spots);
    if (reach->verdict == REACH_UNKNOWN)
        jsonl_null(json, "reachable");
    else
        jsonl_bool(json, "reachable", reach->verdict == REACH_YES);
    jsonl_string(json, "game", reach->record);
    jsonl_string(json, "reachable_reason", reach->record ? NULL : reach->reason.message);
}

static void print_json(const Target *target, const Reach *reach, const Options *options) {
    Error reason;
    bool planar = planar_position(&target->position, &reason);
    Jsonl json = jsonl_begin(stdout);
    jsonl_string(&json, "input", target->input);
    write_fields(&json, &target->position);
    jsonl_bool(&json, "planar", planar);
    jsonl_string(&json, "planar_reason", planar ? NULL : reason.message);
    if (options->spots)
        write_reach(&json, reach, options);
    jsonl_array(&json, "lands");
    for (size_t i = 0; i < target->position.count; i++) {
        Position land = land_alone(&target->position, i);
        jsonl_object(&json, NULL);
        write_fields(&json, &land);
        jsonl_close(&json);
    }
    jsonl_close(&json);
    jsonl_end(&json);
}

static void print_position(const Position *position, bool with_lands) {
    char *text = notation_write(position);
    (void)printf("%s (", text);
    free(text);
    if (with_lands)
        (void)printf("%zu land%s, ", position->count, position->count == 1 ? "" : "s");
    PositionStats stats = position_stats(position, NULL);
    (void)printf("%u region%s, %u lives, %u pivot%s)\n", stats.regions,
                 stats.regions == 1 ? "" : "s", stats.lives, stats.pivots,
                 stats.pivots == 1 ? "" : "s");
}

static void print_reach(const Reach *reach, const Options *options) {
    static const char *const verdicts[] = {[REACH_UNKNOWN] = "unknown whether it occurs",
                                           [REACH_YES] = "occurs",
                                           [REACH_NO] = "cannot occur"};
    (void)printf("  %s in the %u-spot game: %s\n", verdicts[reach->verdict],
                 (unsigned)options->spots, reach->record ? reach->record : reach->reason.message);
}

static void print_text(const Target *target, const Reach *reach, const Options *options) {
    output_name(stdout, target);
    (void)fputs(": ", stdout);
    print_position(&target->position, true);
    for (size_t i = 0; target->position.count > 1 && i < target->position.count; i++) {
        Position land = land_alone(&target->position, i);
        (void)fputs("  land ", stdout);
        print_position(&land, false);
    }
    Error reason;
    if (planar_position(&target->position, &reason))
        (void)puts("  can be drawn on a plane");
    else
        (void)printf("  cannot be drawn on a plane: %s\n", reason.message);
    if (options->spots)
        print_reach(reach, options);
}

static bool show_batch(const Targets *targets, const Options *options, const WorkLimits *limits,
                       Error *error) {
    for (const Target *target = targets->items; target < targets->items + targets->count;
         target++) {
        Reach reach = {.verdict = REACH_NO, .reason.message = "no game of Sprouts has a heap"};
        if (options->spots && !target->position.heap)
            reach =
                reach_position(&target->position, (unsigned)options->spots, options->rules, limits);
        (options->json ? print_json : print_text)(target, &reach, options);
        free(reach.record);
        bool last = targets->before + (size_t)(target - targets->items) + 1 == targets->total;
        if ((!last || reach.reason.status == STATUS_STOPPED) && !work_limits_poll(limits, error))
            return false;
    }
    return true;
}

static Status run(const Options *options, Error *error) {
    Session clock = {.options = options};
    WorkLimits limits = study_session_start(&clock);
    limits.memory *= 4; /* there is no engine */
    Targets targets;
    Options lands_only = *options; /* misere play would also take trees */
    lands_only.rules = RULES_NORMAL;
    if (!targets_open(&targets, &lands_only, error))
        return error->status;
    session_start(&clock);
    bool ok = true;
    while (ok && targets.count && !ferror(stdout))
        ok = show_batch(&targets, options, &limits, error) && targets_advance(&targets, error);
    targets_free(&targets);
    return ok ? STATUS_OK : error->status;
}

const Command COMMAND_SHOW = {
    .name = "show",
    .arguments = "TARGET...",
    .summary = "show a position's canonical form, lands, regions and lives",
    .details = "Reduces each position and prints its canonical form, which is the same for every "
               "spelling, with its lands, regions, lives and pivots, and says whether it can be "
               "drawn on a plane. Needs no database.\n"
               "With --spots it gives a game that reaches the position, or the reason that none "
               "does. The search for one is bounded, so the answer may be unknown.",
    .options = "file spots time-limit memory",
    .examples = {{"sprouts show '0.0.AB.}0.AB.}]!'", "a position as the papers write it"},
                 {"sprouts show '0.AB|AB+22' --spots 4", "a game that reaches it"},
                 {"sprouts show --file positions.txt --json", "the canonical form of each line"}},
    .run = run,
};

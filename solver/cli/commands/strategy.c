/* sprouts strategy: the top of a proof, as an outline, as JSON Lines or as a graph. */
#include <stdlib.h>

#include "base/alloc.h"
#include "cli/command.h"
#include "cli/io/output.h"
#include "cli/io/study_session.h"
#include "game/drawing/drawing_moves.h"
#include "game/position/notation.h"
#include "game/record/replay.h"
#include "study/strategy.h"

/* Without --solve, for each position: far more than the cheap facts that a database leaves out. */
enum { GAP_BUDGET = 100000 };

typedef struct {
    const Target *target;
    Rules rules;
    Strategy strategy;
    char **moves;   /* by line, as in a record; NULL unless the target is a start */
    char **reasons; /* by line: the nimbers of a sum's lands, where all are known */
} Outline;

/* Plays the moves on drawings, one for each depth. */
static bool name_moves(Outline *outline, const WorkLimits *limits, Error *error) {
    const Strategy *strategy = &outline->strategy;
    Drawing *drawings = alloc_zeroed(3 * outline->target->spots + 1, sizeof *drawings);
    drawing_start(drawings, outline->target->spots);
    size_t i = 1;
    for (; i < strategy->positions.count && work_limits_poll(limits, error); i++) {
        Drawing *after = &drawings[strategy->lines[i].depth];
        DrawingMove move;
        bool fits;
        if (!drawing_find_move(after - 1, outline->rules, &strategy->positions.items[i], &move))
            abort(); /* every move of a position is one of its drawing */
        outline->moves[i] = replay_write_move_for_all(after - 1, 1, &move, &fits);
        *after = after[-1];
        drawing_play(after, &move);
    }
    free(drawings);
    return i >= strategy->positions.count;
}

/* Writes "1 + 0 + 1", or returns NULL. */
static char *write_nimbers(Engine *engine, const Position *sum) {
    size_t count = sum->count + (sum->heap > 0);
    char *text = alloc_zeroed(count, sizeof " + 31");
    char *end = text;
    for (size_t i = 0; count > 1 && i < count; i++) {
        Answer answer = {.nimber = (int)sum->heap};
        Error ignored; /* the engine reports it again */
        if (i < sum->count)
            (void)engine_known(engine, &(Position){.count = 1, .lands = &sum->lands[i]}, &answer,
                               &ignored);
        if (answer.nimber < 0)
            break;
        end += sprintf(end, "%s%d", i ? " + " : "", answer.nimber);
        if (i + 1 == count)
            return text;
    }
    free(text);
    return NULL;
}

/* A line whose position is a loss is the winner's move. */
static bool is_winners(const StrategyLine *line) {
    return line->answer.outcome == OUTCOME_LOSS;
}

static void print_remark(const StrategyLine *line) {
    if (line->kind == LINE_REPEATED)
        (void)printf("  (go on as after line %zu)", line->same_as);
    else if (line->kind == LINE_FINAL)
        (void)fputs("  (no move is left)", stdout);
    else if (line->kind == LINE_OPEN)
        (void)fputs("  (the winning move is not known)", stdout);
}

static void print_outline(const Outline *outline) {
    const Strategy *strategy = &outline->strategy;
    output_sentence(stdout, outline->target, outline->rules,
                    (Answer){strategy->lines->answer.outcome, -1});
    if (strategy->lines->answer.outcome != OUTCOME_UNKNOWN)
        print_remark(strategy->lines);
    (void)putchar('\n');
    int width = snprintf(NULL, 0, "%zu", strategy->positions.count);
    for (size_t i = 1; i < strategy->positions.count; i++) {
        const StrategyLine *line = &strategy->lines[i];
        char *text = notation_write(&strategy->positions.items[i]);
        (void)printf("%*zu%*s", width + 1, i, 2 * (int)line->depth, "");
        if (outline->moves[i])
            (void)printf("%s %s, leaving %s", is_winners(line) ? "play" : "if", outline->moves[i],
                         text);
        else
            (void)printf("%s %s", is_winners(line) ? "move to" : "if the reply is", text);
        free(text);
        if (outline->reasons[i])
            (void)printf("  (nimbers %s)", outline->reasons[i]);
        print_remark(line);
        (void)putchar('\n');
    }
}

static void print_json(const Outline *outline) {
    static const char *const KINDS[] = {[LINE_CONTINUED] = "continued",
                                        [LINE_CUT] = "cut",
                                        [LINE_REPEATED] = "repeated",
                                        [LINE_FINAL] = "final",
                                        [LINE_OPEN] = "open"};
    for (size_t i = 0; i < outline->strategy.positions.count; i++) {
        const StrategyLine *line = &outline->strategy.lines[i];
        Jsonl json = jsonl_begin(stdout);
        jsonl_count(&json, "line", i);
        jsonl_count_or_null(&json, "parent", i ? (int64_t)line->parent : -1);
        jsonl_count(&json, "depth", line->depth);
        jsonl_string(&json, "move", outline->moves[i]);
        output_position(&json, "position", &outline->strategy.positions.items[i]);
        output_answer(&json, line->answer);
        jsonl_string(&json, "kind", KINDS[line->kind]);
        jsonl_count_or_null(&json, "same_as",
                            line->kind == LINE_REPEATED ? (int64_t)line->same_as : -1);
        jsonl_end(&json);
    }
}

/* A node is named by its position, whose text needs no escape, so equal ones are one node. */
static void print_graph(const Outline *outline) {
    const Strategy *strategy = &outline->strategy;
    (void)puts(
        "// Shaded boxes are losses for the player to move, and bold arrows the winner's moves.\n"
        "strict digraph strategy {\n"
        "    rankdir=LR;\n"
        "    node [fontname=\"monospace\", shape=box];");
    for (size_t i = 0; i < strategy->positions.count; i++) {
        const StrategyLine *line = &strategy->lines[i];
        char *text = notation_write(&strategy->positions.items[i]);
        char *parent = notation_write(&strategy->positions.items[line->parent]);
        const char *style = is_winners(line)          ? "filled"
                            : line->kind == LINE_OPEN ? "rounded,dashed"
                                                      : "rounded";
        if (line->same_as == i)
            (void)printf("    \"%s\" [style=\"%s\"];\n", text, style);
        if (i)
            (void)printf("    \"%s\" -> \"%s\"%s;\n", parent, text,
                         is_winners(line) ? " [style=bold]" : "");
        free(text);
        free(parent);
    }
    (void)puts("}");
}

static void find_and_print(Outline *outline, Session *session, const WorkLimits *limits,
                           Error *error) {
    const Options *options = session->options;
    Strategy *strategy = &outline->strategy;
    StrategyRequest request = {options->rules, (unsigned)options->depth,
                               study_session_budget(options), *limits};
    if (!options->solve && !options->budget)
        request.budget = GAP_BUDGET;
    bool ok = strategy_find(session->engine, &outline->target->position, &request, strategy, error);
    size_t count = strategy->positions.count;
    size_t open = 0;
    outline->moves = alloc_zeroed(count, sizeof *outline->moves);
    outline->reasons = alloc_zeroed(count, sizeof *outline->reasons);
    if (ok && outline->target->spots && !options->graphviz)
        ok = name_moves(outline, limits, error);
    for (size_t i = 0; i < count; i++) {
        open += strategy->lines[i].kind == LINE_OPEN;
        ok = ok && work_limits_poll(limits, error);
        if (ok && !rules_misere(options->rules) && is_winners(&strategy->lines[i]))
            outline->reasons[i] = write_nimbers(session->engine, &strategy->positions.items[i]);
    }
    if (study_session_close(session, ok, open, error))
        (options->graphviz ? print_graph : options->json ? print_json : print_outline)(outline);
    if (error->status == STATUS_OK && open)
        error_set(error, STATUS_NEGATIVE,
                  "the database lacks a part of this proof; --solve finds and stores it");
    for (size_t i = 0; i < count; i++) {
        free(outline->moves[i]);
        free(outline->reasons[i]);
    }
    free(outline->moves);
    free(outline->reasons);
    strategy_free(strategy);
}

static Status run(const Options *options, Error *error) {
    if (options->graphviz && options->source[OPTION_json] == FROM_COMMAND_LINE && options->json) {
        error_set(error, STATUS_USAGE, "give --graphviz or --json, not both");
        return error->status;
    }
    Targets targets;
    if (!targets_open_one(&targets, options, error))
        return error->status;
    if (!options->solve || !study_session_delegate(options, NULL, error)) {
        Session session = {.options = options,
                           .rules = options->rules,
                           .subject = targets.items->input,
                           .record = options->solve,
                           .parallel = options->solve};
        WorkLimits limits = study_session_start(&session);
        if (session_open(&session, error))
            find_and_print(&(Outline){.target = targets.items, .rules = options->rules}, &session,
                           &limits, error);
    }
    targets_free(&targets);
    return error->status;
}

const Command COMMAND_STRATEGY = {
    .name = "strategy",
    .arguments = "TARGET",
    .summary = "print the top of a proof, as an outline or a graph",
    .details = "Shows how the winner plays: one winning move wherever the winner is to move, and "
               "every distinct reply wherever the loser is. From a number of spots, the moves are "
               "written as in a game record.\n"
               "It only reads the database, and searches a little for the cheap facts that are not "
               "kept there; the status is 1 if that is not enough. With --solve it proves all that "
               "it needs, and stores it.",
    .options = "depth graphviz solve book jobs time-limit budget memory weights",
    .examples = {{"sprouts strategy 5", "the first move, each reply, and the answer to it"},
                 {"sprouts strategy 17 --solve --depth 5", "prove it first, and go deeper"},
                 {"sprouts strategy 3 --depth 9 --graphviz | dot -Tpdf >3.pdf", "a figure"}},
    .parallel = true,
    .run = run,
};

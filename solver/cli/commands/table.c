/* sprouts table: solves a family of positions, and prints its grid and the period seen in it. */
#include <stdlib.h>

#include "base/alloc.h"
#include "cli/command.h"
#include "cli/io/output.h"
#include "cli/io/study_session.h"
#include "study/family.h"

typedef struct {
    const Options *options;
    const char *pattern;
    Family family;
    EngineTarget *results; /* by place in the grid, */
    int *values;           /* as are these: a nimber, in misere play an Outcome, or -1 */
    size_t open;
    Period periods[FAMILY_VARIABLES_MAX];
} Table;

static void find_periods(Table *table) {
    size_t count = table->family.positions.count;
    table->values = alloc_zeroed(count, sizeof *table->values);
    for (size_t i = 0; i < count; i++) {
        Answer answer = table->results[i].answer;
        table->values[i] = answer.nimber;
        if (rules_misere(table->options->rules) && answer.outcome != OUTCOME_UNKNOWN)
            table->values[i] = (int)answer.outcome;
        table->open += table->values[i] < 0;
    }
    for (size_t v = 0; v < table->family.variable_count; v++)
        table->periods[v] = family_period(&table->family, v, table->values);
}

static void write_periods(Jsonl *json, const Table *table) {
    jsonl_object(json, "observed_period");
    for (size_t v = 0; v < table->family.variable_count; v++) {
        const char *name = table->family.variables[v].name;
        Period period = table->periods[v];
        if (!period.length) {
            jsonl_null(json, name);
            continue;
        }
        jsonl_object(json, name);
        jsonl_count(json, "length", period.length);
        jsonl_count(json, "from", period.first);
        jsonl_count(json, "to", period.last);
        jsonl_close(json);
    }
    jsonl_close(json);
}

static void print_json(const Table *table) {
    const Family *family = &table->family;
    for (size_t place = 0; place < family->positions.count; place++) {
        Jsonl json = jsonl_begin(stdout);
        jsonl_object(&json, "variables");
        for (size_t v = 0; v < family->variable_count; v++)
            jsonl_count(&json, family->variables[v].name, family_value(family, v, place));
        jsonl_close(&json);
        output_position(&json, "position", &family->positions.items[place]);
        jsonl_string(&json, "rules", rules_name(table->options->rules));
        output_answer(&json, table->results[place].answer);
        jsonl_count(&json, "expansions", table->results[place].expansions);
        write_periods(&json, table);
        jsonl_end(&json);
    }
}

static void print_cell(const Table *table, size_t place, int width) {
    int value = table->values[place];
    if (value < 0)
        (void)printf("%*s", width, "?");
    else if (rules_misere(table->options->rules))
        (void)printf("%*s", width, value == OUTCOME_WIN ? "W" : "L");
    else
        (void)printf("%*d", width, value);
}

static void print_grid(const Table *table) {
    const FamilyVariable *rows = &table->family.variables[0];
    const FamilyVariable *columns = &table->family.variables[1];
    const char *heading = rules_misere(table->options->rules) ? " outcome" : " nimber";
    bool single = table->family.variable_count == 1;
    int width = single ? (int)strlen(heading) + 1 : 4;
    int margin = printf(single ? "%5s" : "%5s\\%s", rows->name, columns->name);
    if (single)
        (void)printf("%*s", width, heading);
    for (unsigned column = 0; !single && column < columns->count; column++)
        (void)printf("%*u", width, columns->first + column);
    for (size_t row = 0; row < rows->count; row++) {
        (void)printf("\n%*zu", margin, rows->first + row);
        for (size_t column = 0; column < columns->count; column++)
            print_cell(table, row * columns->count + column, width);
    }
    (void)putchar('\n');
}

static void print_text(const Table *table) {
    Rules rules = table->options->rules;
    (void)printf("%s, %s play: %s%s\n", table->pattern, rules_name(rules),
                 rules_misere(rules) ? "W where the player to move wins, L where that player loses"
                                     : "nimbers",
                 table->open ? "; ? is not known" : "");
    print_grid(table);
    for (size_t v = 0; v < table->family.variable_count; v++) {
        const char *name = table->family.variables[v].name;
        Period period = table->periods[v];
        if (period.length)
            (void)printf("observed, not proved: period %u in %s, from %s = %u to %u\n",
                         period.length, name, name, period.first, period.last);
        else
            (void)printf("no period is seen in %s\n", name);
    }
}

static void count_solved(void *context, size_t index, bool last) {
    (void)index;
    ((Session *)context)->progress.sample.solved += last;
}

static void solve_and_print(Table *table, Session *session, Error *error) {
    const Options *options = table->options;
    const PositionList *positions = &table->family.positions;
    if (!session_open(session, error))
        return;
    table->results = alloc_zeroed(positions->count, sizeof *table->results);
    for (size_t i = 0; i < positions->count; i++)
        table->results[i] = (EngineTarget){.position = &positions->items[i], .nimber = true};
    EngineBatch batch = {.targets = table->results,
                         .count = positions->count,
                         .budget = study_session_budget(options),
                         .rounds = options->time_limit > 0,
                         .after_turn = count_solved,
                         .context = session};
    session->progress.sample.count = batch.count;
    bool ok = engine_solve_all(session->engine, &batch, error);
    find_periods(table);
    session->progress.sample.solved = batch.count - table->open;
    if (study_session_close(session, ok, table->open, error))
        (options->json ? print_json : print_text)(table);
    free(table->results);
    free(table->values);
}

static Status run(const Options *options, Error *error) {
    const TextList *arguments = &options->arguments;
    if (!arguments->count) {
        error_set(error, STATUS_USAGE, "no family: give one such as '0*{n}.AB|AB' n=1-12");
        return error->status;
    }
    Table table = {.options = options, .pattern = arguments->items[0]};
    Session session = {.options = options,
                       .rules = options->rules,
                       .subject = table.pattern,
                       .record = true,
                       .parallel = true};
    WorkLimits limits = study_session_start(&session);
    if (!family_read(table.pattern, arguments->items + 1, arguments->count - 1, &limits,
                     &table.family, error))
        return error->status;
    if (!study_session_delegate(options, NULL, error))
        solve_and_print(&table, &session, error);
    position_list_free(&table.family.positions);
    return error->status;
}

const Command COMMAND_TABLE = {
    .name = "table",
    .arguments = "FAMILY RANGE [RANGE]",
    .summary = "solve a family of positions, and look for a period",
    .details =
        "Proves the nimber of each position of a family, or in misere play its outcome, and "
        "stores what it learns. A FAMILY is a position with {n}, {n+1} or {n-1} for a count "
        "of spots or the size of a heap. It has one or two variables, each with a RANGE such "
        "as n=1-12.\n"
        "Below the grid it gives the period that it has seen in each variable, and from "
        "where. That is an observation: it proves nothing about larger values.",
    .options = "book jobs time-limit budget memory weights",
    .examples = {{"sprouts table '0*{n}.AB|AB' n=1-12", "twelve nimbers, and their period"},
                 {"sprouts table '0*{p}.A|0*{q}.A' p=1-6 q=1-6 --time-limit 10m",
                  "a grid, as far as the time allows"},
                 {"sprouts table '{n}' n=1-10 --rules misere --json", "the starts, as JSON Lines"}},
    .parallel = true,
    .run = run,
};

#include "cli/io/status_tree.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/text/jsonl.h"
#include "base/text/units.h"
#include "game/misere/sum_notation.h"
#include "game/position/fact.h"

enum { LINE_WIDTH = 100 };

/* Takes the next couple of a view, and returns its name as a target, which the caller frees;
 * NULL at the end. */
static char *next_couple(Bytes *couples, OpenCouple *couple) {
    Key key;
    if (!view_next(couples, couple, &key))
        return NULL;
    Position position = {.heap = couple->heap % NIMBER_LIMIT};
    char *name = sum_notation_split(key, &position) ? notation_write(&position) : NULL;
    position_free(&position);
    return name;
}

static const char *next_name(const char *name) {
    return name + strlen(name) + 1;
}

/* The ladder's step at `index`, or past those the target. */
static const char *name_at(const TargetView *view, size_t index) {
    const char *name = (const char *)view->names.bytes;
    for (; index && next_name(name) < (const char *)view->names.bytes + view->names.size; index--)
        name = next_name(name);
    return name;
}

static const char *state_of(const TargetRecord *record, size_t step) {
    if (step >= record->step)
        return step == record->step ? "open" : "waiting";
    return record->given_up[step] ? "given up" : "done";
}

static size_t step_count(const TargetRecord *record) {
    return record->steps < HISTORY_STEPS ? record->steps : HISTORY_STEPS;
}

static void write_target(Jsonl *json, const TargetView *view) {
    const TargetRecord *record = &view->record;
    jsonl_string(json, "target", name_at(view, SIZE_MAX));
    jsonl_count(json, "target_expansions", record->expansions);
    jsonl_array(json, "ladder");
    for (size_t i = 0; i <= step_count(record); i++) {
        jsonl_object(json, NULL);
        jsonl_string(json, "position", name_at(view, i));
        jsonl_string(json, "state", state_of(record, i));
        jsonl_close(json);
    }
    jsonl_close(json);
    jsonl_array(json, "tree");
    Bytes couples = buffer_bytes(&view->couples);
    OpenCouple couple;
    for (char *name; (name = next_couple(&couples, &couple)); free(name)) {
        jsonl_object(json, NULL);
        jsonl_string(json, "position", name);
        jsonl_count(json, "depth", couple.depth);
        jsonl_count(json, "expansions", couple.expansions);
        jsonl_count(json, "children", couple.growth.children);
        jsonl_count(json, "children_solved", growth_solved(&couple.growth));
        jsonl_array(json, "growth");
        for (size_t i = 0; i < couple.growth.count; i++) {
            jsonl_object(json, NULL);
            jsonl_count(json, "target_expansions", couple.growth.marks[i].expansions);
            jsonl_count(json, "children_solved", couple.growth.marks[i].solved);
            jsonl_close(json);
        }
        jsonl_close(json);
        jsonl_close(json);
    }
    jsonl_close(json);
}

static void print_json(const History *history) {
    Jsonl json = jsonl_begin(stdout);
    jsonl_string(&json, "rules", rules_name(history->rules));
    jsonl_count(&json, "total_runs", history->totals.runs);
    jsonl_count(&json, "total_expansions", history->totals.expansions);
    jsonl_real(&json, "total_seconds", history->totals.seconds);
    if (history->view.names.size)
        write_target(&json, &history->view);
    else
        jsonl_null(&json, "target");
    jsonl_end(&json);
}

/* Steps in a row that are in one state share a line. */
static void print_ladder(const TargetView *view) {
    (void)printf("Ladder:");
    const char *last = "";
    int column = 0;
    for (size_t i = 0; i <= step_count(&view->record); i++) {
        const char *state = state_of(&view->record, i);
        const char *name = name_at(view, i);
        bool same = strcmp(state, last) == 0;
        if (!same || column + (int)strlen(name) >= LINE_WIDTH)
            column = printf("\n  %-8s", same ? "" : state);
        column += printf("  %s", name);
        last = state;
    }
    (void)putchar('\n');
}

static void print_proof(const TargetView *view) {
    Bytes couples = buffer_bytes(&view->couples);
    OpenCouple couple;
    bool any = false;
    for (char *name; (name = next_couple(&couples, &couple)); free(name), any = true) {
        char count[UNITS_TEXT_SIZE];
        char children[48];
        if (!any)
            (void)printf("Open proof (each position is a target; growth is solved children @ the "
                         "target's expansions):\n  %15s  %-15s  position\n",
                         "expansions", "children solved");
        (void)snprintf(children, sizeof children, "%" PRIu64 " of %u",
                       growth_solved(&couple.growth), couple.growth.children);
        (void)printf("  %15s  %-15s  %*s%s", units_count_text(couple.expansions, count), children,
                     2 * (int)couple.depth, "", name);
        for (size_t i = 0; couple.growth.count > 1 && i < couple.growth.count; i++)
            (void)printf("%s%" PRIu64 " @ %s",
                         i ? ", " : "    growth: ", couple.growth.marks[i].solved,
                         units_count_text(couple.growth.marks[i].expansions, count));
        (void)putchar('\n');
    }
    if (!any)
        (void)printf("The open step has had too little work to show its proof.\n");
}

static void print_text(const History *history) {
    const TargetView *view = &history->view;
    const Totals *totals = &history->totals;
    char counts[2][UNITS_TEXT_SIZE];
    char span[CLOCK_TEXT_SIZE];
    (void)printf("All runs of %s play: %s expansions in %s of %" PRIu64 " run%s\n",
                 rules_name(history->rules), units_count_text(totals->expansions, counts[0]),
                 clock_text(totals->seconds, span), totals->runs, totals->runs == 1 ? "" : "s");
    if (!view->names.size) {
        (void)printf("No target is open.\n");
        return;
    }
    (void)printf("Target %s: %s expansions, %s of them on its open step\n", name_at(view, SIZE_MAX),
                 units_count_text(view->record.expansions, counts[0]),
                 units_count_text(view->record.step_expansions, counts[1]));
    print_ladder(view);
    print_proof(view);
}

void status_tree_print(const History *history, bool json) {
    (json ? print_json : print_text)(history);
}

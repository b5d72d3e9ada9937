#include "cli/io/output.h"

#include <stdlib.h>

#include "game/position/notation.h"

void output_name(FILE *stream, const Target *target) {
    if (target->spots)
        (void)fprintf(stream, "%u spot%s", target->spots, target->spots == 1 ? "" : "s");
    else
        (void)fputs(target->input, stream);
}

void output_sentence(FILE *stream, const Target *target, Rules rules, Answer answer) {
    output_name(stream, target);
    if (rules != RULES_NORMAL)
        (void)fprintf(stream, ", %s", rules_name(rules));
    bool win = answer.outcome == OUTCOME_WIN;
    if (answer.outcome == OUTCOME_UNKNOWN)
        (void)fputs(": unknown", stream);
    else if (target->spots)
        (void)fprintf(stream, ": the %s player wins", win ? "first" : "second");
    else
        (void)fprintf(stream, ": the player to move %s", win ? "wins" : "loses");
    if (answer.nimber >= 0)
        (void)fprintf(stream, " (nimber %d)", answer.nimber);
}

void output_position(Jsonl *json, const char *name, const Position *position) {
    char *text = notation_write(position);
    jsonl_string(json, name, text);
    free(text);
}

void output_target(Jsonl *json, const Target *target, Rules rules) {
    jsonl_string(json, "input", target->input);
    output_position(json, "position", &target->position);
    jsonl_string(json, "rules", rules_name(rules));
}

void output_answer(Jsonl *json, Answer answer) {
    jsonl_string(json, "outcome", outcome_name(answer.outcome));
    jsonl_count_or_null(json, "nimber", answer.nimber);
}

void output_result(const Options *options, const Target *target, const TargetResult *result) {
    if (!options->json) {
        /* A nimber that nobody asked for is known only by chance, so it would vary by run. */
        Answer shown = {result->answer.outcome, options->nimber ? result->answer.nimber : -1};
        output_sentence(stdout, target, options->rules, shown);
        if (options->nimber && shown.nimber < 0 && shown.outcome != OUTCOME_UNKNOWN)
            (void)fputs(" (nimber unknown)", stdout);
        (void)putchar('\n');
        return;
    }
    Jsonl json = jsonl_begin(stdout);
    output_target(&json, target, options->rules);
    output_answer(&json, result->answer);
    jsonl_count(&json, "expansions", result->expansions);
    jsonl_real(&json, "seconds", result->seconds);
    if (result->workers) {
        jsonl_array(&json, "expansions_by_worker");
        for (size_t i = 0; i < result->workers; i++)
            jsonl_count(&json, NULL, result->expansions_by_worker[i]);
        jsonl_close(&json);
    }
    jsonl_end(&json);
}

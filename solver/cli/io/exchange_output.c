#include "cli/io/exchange_output.h"

#include "base/jsonl.h"
#include "base/units.h"

bool exchange_output_needs_out(const Options *options, const char *command, const char *kind,
                               Error *error) {
    return options->out || error_set(error, STATUS_USAGE, "%s needs --out %s", command, kind);
}

bool exchange_output_needs_normal_play(const Options *options, Error *error) {
    return options->rules == RULES_NORMAL ||
           error_set(error, STATUS_USAGE,
                     ".spr files hold nimbers of normal play, not of %s; snapshot and merge carry "
                     "every rule set",
                     rules_name(options->rules));
}

void exchange_output_print_count(uint64_t count, const char *unit) {
    char text[UNITS_TEXT_SIZE];
    (void)printf("%s %s%s", units_count_text(count, text), unit, count == 1 ? "" : "s");
}

void exchange_output_report(const Options *options, const ExchangeReport *report,
                            const char *unit) {
    if (*report->warning)
        (void)fprintf(stderr, "sprouts: warning: %s\n", report->warning);
    if (options->json) {
        Jsonl json = jsonl_begin(stdout);
        jsonl_count(&json, "read", report->read);
        jsonl_count(&json, "added", report->added);
        jsonl_count(&json, "known", report->distinct - report->added);
        jsonl_string(&json, "snapshot", *report->snapshot ? report->snapshot : NULL);
        jsonl_end(&json);
        return;
    }
    (void)printf("Read ");
    exchange_output_print_count(report->read, unit);
    (void)printf(" into %s: ", options->db);
    exchange_output_print_count(report->added, "new fact");
    char known[UNITS_TEXT_SIZE];
    (void)printf(", %s known already.\n",
                 units_count_text(report->distinct - report->added, known));
    if (*report->snapshot)
        (void)printf("The database as it was before is in the snapshot %s\n", report->snapshot);
}

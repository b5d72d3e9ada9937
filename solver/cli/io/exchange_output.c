#include "cli/io/exchange_output.h"

#include "base/text/units.h"

bool exchange_output_needs_out(const Options *options, const char *command, const char *kind,
                               Error *error) {
    return options->out || error_set(error, STATUS_USAGE, "%s needs --out %s", command, kind);
}

void exchange_output_excluded(Jsonl *json, uint32_t excluded) {
    jsonl_array(json, "excluded");
    for (; excluded; excluded &= excluded - 1)
        jsonl_count(json, NULL, (unsigned)__builtin_ctz(excluded));
    jsonl_close(json);
}

void exchange_output_print_count(uint64_t count, const char *unit) {
    char text[UNITS_TEXT_SIZE];
    (void)printf("%s %s%s", units_count_text(count, text), unit, count == 1 ? "" : "s");
}

static void print_json(const ExchangeReport *report) {
    Jsonl json = jsonl_begin(stdout);
    jsonl_count(&json, "read", report->read);
    jsonl_count(&json, "derived", report->derived);
    jsonl_count(&json, "added", report->added);
    jsonl_count(&json, "claims", report->claims);
    jsonl_count(&json, "known", report->known);
    jsonl_count(&json, "dropped", report->dropped);
    jsonl_string(&json, "snapshot", *report->snapshot ? report->snapshot : NULL);
    jsonl_end(&json);
}

/* Prints the count between two texts, unless it is 0. */
static void print_any(const char *before, uint64_t count, const char *unit, const char *after) {
    if (!count)
        return;
    (void)fputs(before, stdout);
    exchange_output_print_count(count, unit);
    (void)fputs(after, stdout);
}

void exchange_output_report(const Options *options, const ExchangeReport *report,
                            const char *unit) {
    if (options->json) {
        print_json(report);
        return;
    }
    char known[UNITS_TEXT_SIZE];
    (void)printf("Read ");
    exchange_output_print_count(report->read, unit);
    print_any(" and ", report->derived, "implied winning start", "");
    (void)printf(" into %s: %s", options->db, report->added ? "" : "nothing new, ");
    print_any("", report->added - report->claims, "new fact", ", ");
    print_any("", report->claims, "new claim", ", ");
    print_any("", report->dropped, "contradicted claim", " dropped, ");
    (void)printf("%s known already.\n", units_count_text(report->known, known));
    if (report->claims && !options->quiet)
        (void)printf("Claims guide `solve`, which proves them; `query --trust-imports` answers "
                     "from them unproved.\n");
    if (*report->snapshot)
        (void)printf("The database as it was before is in the snapshot %s\n", report->snapshot);
}

/* What the commands that show facts, or move them between databases and files, share. */
#ifndef SPROUTS_CLI_IO_EXCHANGE_OUTPUT_H
#define SPROUTS_CLI_IO_EXCHANGE_OUTPUT_H

#include "base/text/jsonl.h"
#include "options/options.h"
#include "store/exchange/exchange.h"

/* Fails unless --out is given; `kind` is "FILE" or "DIR". */
bool exchange_output_needs_out(const Options *options, const char *command, const char *kind,
                               Error *error);

/* Prints what an import or a merge did. `unit` names what was read: "line" or "record". */
void exchange_output_report(const Options *options, const ExchangeReport *report, const char *unit);

/* The field `excluded`: the numbers whose bits are set. */
void exchange_output_excluded(Jsonl *json, uint32_t excluded);

/* Prints "1 fact" or "1,200 facts". */
void exchange_output_print_count(uint64_t count, const char *unit);

#endif

/* What `replay` prints of a game. `verdicts` is NULL without --solve. */
#ifndef SPROUTS_CLI_RECORD_GAME_PRINT_H
#define SPROUTS_CLI_RECORD_GAME_PRINT_H

#include "cli/record/review.h"

void game_print_text(const RecordedGame *game, const Verdict *verdicts);
void game_print_json(const RecordedGame *game, const Verdict *verdicts);

#endif

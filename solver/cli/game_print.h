/* What `replay` prints of a game. `verdicts` is NULL without --solve. */
#ifndef SPROUTS_CLI_GAME_PRINT_H
#define SPROUTS_CLI_GAME_PRINT_H

#include "cli/review.h"

void game_print_text(const Game *game, const Verdict *verdicts);
void game_print_json(const Game *game, const Verdict *verdicts);

#endif

/* What `status --tree` shows of a history: the work over all runs, the ladder of the latest open
 * target, and the top of its open proof. */
#ifndef SPROUTS_CLI_IO_STATUS_TREE_H
#define SPROUTS_CLI_IO_STATUS_TREE_H

#include "engine/history.h"

/* On standard output. */
void status_tree_print(const History *history, bool json);

#endif

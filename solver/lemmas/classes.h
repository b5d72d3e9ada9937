/* Sorts pendants into classes that play the same in every context.
 *
 * A class is a game in its simplest form: its live pivots, the classes of its options, and for each
 * pivot the class that is left when the context uses that pivot. A game X is a simpler game R if
 * both have the same pivots and leave the same classes, X has all of R's options, and each other
 * option of X has R as an option. Whoever wins R in a context then wins X there, by copying, and by
 * answering another option with the move back to R. In misere play that fails only where R and the
 * context have no move, so if R has none, X alone must be a win. docs/search.md has more. */
#ifndef SPROUTS_LEMMAS_CLASSES_H
#define SPROUTS_LEMMAS_CLASSES_H

#include "game/pendant/lemmas.h"

typedef uint32_t ClassId;

typedef struct Classes Classes;

Classes *classes_create(Rules rules);
void classes_destroy(Classes *classes);

/* Has later calls simplify the positions that they meet, which saves most of them. The table must
 * be true, and last until the next such call. */
void classes_use_lemmas(Classes *classes, const LemmaTable *table);

/* The class of a marked land (game/pendant/pendant.h), or of an ordinary one. */
ClassId classes_of_land(Classes *classes, Key key);

ClassId classes_add_heap(Classes *classes, ClassId game, unsigned heap);

/* The lands that have been classified, in that order. A key lasts until the next one is. */
size_t classes_land_count(const Classes *classes);
Key classes_land(const Classes *classes, size_t index);

#endif

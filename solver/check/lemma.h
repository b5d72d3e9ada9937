/* Lemmas: lines `lemma PENDANT REPLACEMENT HEAP`, and their use on positions. */
#ifndef SPROUTS_CHECK_LEMMA_H
#define SPROUTS_CHECK_LEMMA_H

#include "pendant_game.h"
#include "text.h"

/* It starts zeroed, but for the rules in `games`. */
typedef struct {
    PendantGames games;
    Intern pendants;
    struct Lemma **lemmas; /* a list for each pendant */
    int most_corners;      /* of a pendant */
    bool shapes[1 << 16];  /* the hashes of the pendants */
} Lemmas;

/* Takes the words after `lemma`. Returns NULL, or why they are malformed. */
const char *lemmas_read(Lemmas *lemmas, Words words);

/* Whether a lemma that has been read is true. One thread at a time may call this. */
bool lemmas_check(Lemmas *lemmas, Words words);

/* Gets lands that with the heap equal the position. Returns true if it needs no more. */
typedef bool FormVisitor(void *context, const Sum *lands, int heap);

/* Visits a position, and then all that the lemmas can turn it into, up to a bound on their count.
 * The position is changed meanwhile. */
void lemmas_each_form(const Lemmas *lemmas, Sum *position, FormVisitor *visit, void *context);

#endif

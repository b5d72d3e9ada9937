/* A theory is what the lines after a certificate's header mean, and how each is checked. Each
 * convention of play has one, in a module of its own. */
#ifndef SPROUTS_CHECK_THEORY_H
#define SPROUTS_CHECK_THEORY_H

#include "land.h"

typedef struct {
    char *text; /* the position, as it is written */
    Sum *position;
    bool win;   /* for the player to move */
    int nimber; /* -1 unless the claim gives it; a claimed loss does not */
} Claim;

/* The lines that a theory has read, numbered from 0. A line may rest on any line about a position
 * with fewer lives, wherever it stands, so they can be checked in any order and at the same time.
 * The checks return whether they pass, and if not, say why on `why` unless that is NULL. */
typedef struct {
    void *(*create)(bool black_white);
    void (*destroy)(void *lines);
    /* Takes the next line, which it may spoil. Returns NULL, or why it is malformed. */
    const char *(*read)(void *lines, char *line);
    bool (*check_line)(const void *lines, size_t index, FILE *why);
    bool (*check_claim)(const void *lines, const Claim *claim, FILE *why);
    bool nimbers; /* whether a loss has nimber 0 */
} Theory;

/* Normal play, by nimbers. */
extern const Theory NORMAL_THEORY;

/* Misere play, by trees and the values of whole sums. */
extern const Theory MISERE_THEORY;

#endif

/* A proof system is what the lines about positions mean, and how each is checked. Each convention
 * of play has one, in a module of its own. */
#ifndef SPROUTS_CHECK_PROOF_SYSTEM_H
#define SPROUTS_CHECK_PROOF_SYSTEM_H

#include "lemma.h"

typedef struct {
    const char *position;
    bool win;   /* for the player to move */
    int nimber; /* UNKNOWN unless the claim gives it; a claimed loss does not */
} Claim;

/* A line may rest on the lemmas, and on any line about a position with fewer lives, wherever it
 * stands. So once all are read, they can be checked in any order and at the same time. The checks
 * return whether they pass, and if not, say why on `why` unless that is NULL. */
typedef struct {
    void *(*create)(const Lemmas *lemmas);
    /* Notes what a line says; its words must stay. Returns NULL, or why it is malformed. */
    const char *(*read)(void *lines, Words line);
    bool (*check_line)(const void *lines, Words line, FILE *why);
    bool (*check_claim)(const void *lines, const Claim *claim, Sum *position, FILE *why);
} ProofSystem;

/* Normal play, by nimbers. */
extern const ProofSystem NORMAL_PLAY;

/* Misere play, by trees and the values of whole sums. */
extern const ProofSystem MISERE_PLAY;

#endif

/* A certificate file: its header, claims and lemmas, and the lines of its proof system. */
#ifndef SPROUTS_CHECK_CERTIFICATE_H
#define SPROUTS_CHECK_CERTIFICATE_H

#include "proof_system.h"

typedef struct {
    const char *name;
    bool black_white, misere;
} RuleSet;

typedef struct {
    int version;
    const RuleSet *rules;
    const ProofSystem *system;
    void *said; /* by the lines, as the proof system keeps it */
    Lemmas lemmas;
    Claim *claims;
    Words *lines; /* all after the header but the claims */
    size_t claim_count, count;
    size_t lines_read; /* in the file */
    struct Jump {
        size_t index, place;
    } * jumps; /* where a line's place in the file does not follow from that of the one before */
    size_t jump_count;
    char *block; /* free memory for words */
    size_t room;
} Certificate;

/* Reads into a zeroed certificate. Returns NULL, or why the last line read makes the file none. */
const char *certificate_read(Certificate *certificate, FILE *file);

/* A line's number in the file. */
size_t certificate_place(const Certificate *certificate, size_t index);

/* Returns the index of the first lemma that is false; if none is, the count of lines. */
size_t certificate_check_lemmas(Certificate *certificate);

/* These check as a ProofSystem does. A lemma passes the first. */
bool certificate_check_line(const Certificate *certificate, size_t index, FILE *why);
bool certificate_check_claim(const Certificate *certificate, const Claim *claim, FILE *why);

#endif

/* A finished proof, as the files of this folder see it. */
#ifndef SPROUTS_CERTIFY_CERTIFIED_H
#define SPROUTS_CERTIFY_CERTIFIED_H

#include "certify/certify.h"
#include "certify/graph.h"

struct Certified {
    Rules rules;
    Position target;
    bool nimber; /* whether that was asked for */
    Answer answer;
    CertifyCounts counts;
    Graph graph;
    ProofNode **lines; /* the nodes that have a goal in use, fewest lives first */
    size_t line_count;
    char *text; /* in misere play, the lines themselves instead */
};

void certify_write_move(FILE *out, const Land *land, const Move *move);

#endif

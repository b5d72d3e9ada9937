/* Makes a finished proof smaller by choosing again among the reasons that are proved. */
#ifndef SPROUTS_CERTIFY_TRIM_H
#define SPROUTS_CERTIFY_TRIM_H

#include "certify/graph.h"

/* Afterwards the goals with `uses` are those that the claim needs. */
void trim_proof(Graph *graph, const Goal *claim);

#endif

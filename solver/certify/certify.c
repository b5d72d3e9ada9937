#include "certify/certified.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "certify/misere_proof.h"
#include "certify/prove.h"
#include "certify/trim.h"

static bool is_in_use(const ProofNode *node) {
    const Goal *denial = node->denials;
    while (denial && !denial->uses)
        denial = denial->next;
    return denial || node->exact.uses;
}

/* Children come before their parents, so the first line that fails is the one at fault. */
static int compare_lines(const void *left, const void *right) {
    const ProofNode *a = *(ProofNode *const *)left;
    const ProofNode *b = *(ProofNode *const *)right;
    return a->lives != b->lives ? a->lives - b->lives : key_compare(a->key, b->key);
}

static void list_lines(Certified *proof) {
    proof->lines = alloc_zeroed(proof->graph.count + 1, sizeof(ProofNode *));
    proof->counts.losing = 0;
    for (size_t i = 0; i < proof->graph.count; i++) {
        ProofNode *node = proof->graph.nodes[i];
        if (is_in_use(node))
            proof->lines[proof->line_count++] = node;
        proof->counts.losing += node->exact.uses > 0;
    }
    proof->counts.winning = proof->line_count - proof->counts.losing;
    qsort(proof->lines, proof->line_count, sizeof(ProofNode *), compare_lines);
}

Certified *certify_build(const CertifySetup *setup, const Position *target, bool nimber,
                         Error *error) {
    Certified *proof = alloc_zeroed(1, sizeof *proof);
    *proof = (Certified){.rules = setup->rules, .target = position_copy(target), .nimber = nimber};
    if (rules_misere(setup->rules)) {
        proof->text = misere_proof(setup, target, &proof->answer, &proof->counts, error);
        if (proof->text)
            return proof;
        certify_free(proof);
        return NULL;
    }
    Beliefs beliefs = beliefs_create(setup, &proof->graph, error);
    Goal claim = {0};
    proof->answer = prove_position(&beliefs, target, nimber, &claim);
    proof->counts = beliefs.counts;
    beliefs_free(&beliefs);
    if (beliefs.failed) {
        certify_free(proof);
        return NULL;
    }
    trim_proof(&proof->graph, &claim);
    list_lines(proof);
    return proof;
}

void certify_free(Certified *proof) {
    position_free(&proof->target);
    graph_free(&proof->graph);
    free(proof->lines);
    free(proof->text);
    free(proof);
}

Answer certify_answer(const Certified *proof) {
    return proof->answer;
}

CertifyCounts certify_counts(const Certified *proof) {
    return proof->counts;
}

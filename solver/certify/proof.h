/* A proof under way, as the files of this folder share it. After the first failure, which is in
 * `error`, all work unwinds. */
#ifndef SPROUTS_CERTIFY_PROOF_H
#define SPROUTS_CERTIFY_PROOF_H

#include <pthread.h>
#include <stdatomic.h>

#include "certify/graph.h"
#include "certify/setup.h"
#include "game/key_children.h"

typedef struct {
    const CertifySetup *setup;
    Graph graph;
    Numbers roots; /* the goals that are held for their own sake */
    /* Goals then stay in use for good. So an expansion leaves out the needs that are in use, and
     * that of a win ends at the first reason with no others. */
    bool greedy;
    bool extends_book; /* a greedy proof takes the book's lands as if they were in use */
    uint64_t derived;  /* goals that have been given a reason */
    CertifyCounts counts;
    Error *error;
    atomic_bool failed;
    pthread_mutex_t lock; /* while threads run, for `error`, the store and the setup's poll */

    unsigned threads;
    size_t cache_bytes;     /* of each */
    KeyChildren **children; /* for each, made when first needed */
    size_t other_bytes;     /* beside the graph and `found` */

    /* What guides it: guide.c. */
    size_t book_files;
    bool fresh;       /* reasons come from `found` alone */
    Dictionary found; /* more nimbers */
    Store *store;
    uint64_t stored, lookups;
    uint64_t *filter; /* a Bloom filter of the keys with stored nimbers, or NULL */
    size_t filter_words;

    /* What chooses among reasons: choice.c. */
    Search *estimator;  /* or NULL */
    size_t older_files; /* of the book, where it is the only guide */

    /* The searches: gaps.c. */
    Engine *engine;
    bool engine_store;   /* `store` is the engine's, which a commit may be using while it works */
    uint64_t gap_budget; /* the expansions of all of them */
    uint64_t filter_expansions; /* the engine's, when the store was last taken anew */

    /* The file to resume from: resume.c. */
    char *resume_path;
    size_t goals_saved, expansions_saved, bytes_saved;
    uint64_t saved_checksum;
    double saved_at;
} Proof;

/* Returns what `work` does with a new proof, which it then frees. Sets `counts` in any case. */
bool proof_run(const CertifySetup *setup, bool (*work)(Proof *proof, void *context), void *context,
               CertifyCounts *counts, Error *error);

/* Notes a failure, unless there has been one. Returns false. Any thread may call it. */
bool proof_fail(Proof *proof, const Error *error);

/* Fails as a proof of `couple` turns out not to exist. */
bool proof_refuted(Proof *proof, Couple couple, bool loss);

/* Fails if `bytes` more would pass the limit of memory. */
bool proof_has_room(Proof *proof, size_t bytes);

/* That, and the setup's poll. Returns whether to go on. For the caller's thread only. */
bool proof_poll(Proof *proof);

/* A thread's move generator. The caller's thread may use that of thread 0 while none runs. */
KeyChildren *proof_children(Proof *proof, unsigned thread);

/* Does the tasks from 0 to `count` on all threads, which should return soon after a failure. */
typedef void ProofTask(void *context, unsigned thread, size_t task);
bool proof_in_parallel(Proof *proof, size_t count, ProofTask *task, void *context);

#endif

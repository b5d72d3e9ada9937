/* Depth-first proof-number search over couples. One Search serves one thread; it knows nothing of
 * MPI or the database, and prints nothing. */
#ifndef SPROUTS_SEARCH_SEARCH_H
#define SPROUTS_SEARCH_SEARCH_H

#include "base/error.h"
#include "game/answer.h"
#include "search/eval/weights.h"
#include "search/params.h"
#include "search/tt/tt.h"
#include "search/types.h"

typedef struct {
    Rules rules;
    Tt *table;     /* may be shared; NULL for a private one within `memory` */
    void *numbers; /* memory, zeroed at first, in which searches share their proof numbers; */
    size_t pn_table_size;       /* NULL and 0 for private ones within `memory` */
    size_t memory;              /* bytes for all that the search owns; at least SEARCH_MEMORY_MIN */
    const Weights *weights;     /* NULL for the built-in ones; must outlive the search */
    const SearchParams *params; /* NULL for the rule set's defaults; copied */
    /* Called, if set, with all that is known of a key whenever this search proves more of it. */
    void (*learned)(void *context, Key key, Fact fact);
    /* Called, if set, before a key is expanded, for facts that the table may lack. */
    FactLookup *fetch;
    /* Called, if set, when this search proves a claim false. The claim is then dropped. */
    void (*false_claim)(void *context, Key key, Fact claim, Fact fact);
    /* Called, if set, about every millisecond of search_run(); false stops the run. It may call
     * search_fact(), search_add_fact(), search_restore_fact(), search_add_claim(),
     * search_expansions(), search_lower_deadline() and search_save_frontier(). */
    bool (*poll)(void *context);
    void *context;
    unsigned without; /* TECHNIQUE_ bits */
} SearchSetup;

enum { SEARCH_MEMORY_MIN = 8 << 20 };

typedef struct Search Search;

Search *search_create(const SearchSetup *setup);
void search_destroy(Search *search);

/* Works on `couple` until it is solved, `budget` more expansions are spent, or the poll says stop.
 * A later call goes on where it left off. On return, search_fact() has the outcome if it was
 * reached, and `proof` the couple's numbers. False only on an error, such as a contradiction. */
bool search_run(Search *search, Couple couple, uint64_t budget, ProofNumbers *proof, Error *error);

/* The same, but it also returns once one of the couple's numbers reaches its threshold. */
bool search_run_within(Search *search, Couple couple, uint64_t budget, ProofNumbers threshold,
                       ProofNumbers *proof, Error *error);

/* One for the search's rule set, which it owns and its plans use. */
Answerer *search_answerer(Search *search);

uint64_t search_expansions(const Search *search);

/* Ends the run under way once search_expansions() is `deadline`, and unlike a poll that says stop,
 * never in the middle of an expansion. */
void search_lower_deadline(Search *search, uint64_t deadline);

/* What the table holds on a key. A full table forgets, so keep what must not be lost. */
Fact search_fact(Search *search, Key key);

/* Takes a fact from elsewhere on trust, without calling `learned`. False on a contradiction. */
bool search_add_fact(Search *search, Key key, Fact fact, Error *error);

/* The same for a fact that is to leave the estimates as they are. */
bool search_restore_fact(Search *search, Key key, Fact fact, Error *error);

/* Takes a claim: something said of a key and not proved. It becomes the first guess at the key for
 * every search that shares the table, and never decides anything. */
void search_add_claim(Search *search, Key key, Fact claim);

/* How many facts and claims the table can hold. */
size_t search_fact_capacity(const Search *search);

/* An open child of a couple: a sum of keys whose nimbers are unknown, the largest last, and a heap
 * into which the known ones are folded. With one key it is itself a couple. With more, the nimbers
 * of all but the last come first, and `proof` includes their cost. */
typedef struct {
    const Key *keys;
    size_t count;
    unsigned heap;
    ProofNumbers proof;
    float work; /* about how many expansions its next couple has taken */
} Child;

/* Gets a child that is valid during the call, which must not use the search. */
typedef void ChildVisitor(void *context, const Child *child);

/* Visits the open children of `couple`, expanding it unless it is cached. If the children's facts
 * settle the couple, it learns that and visits nothing; nor does it if the poll stops a long
 * expansion. False only on an error. */
bool search_children(Search *search, Couple couple, ChildVisitor *visit, void *context,
                     Error *error);

/* A couple's numbers without expanding it: as last searched or set, or else estimated. A
 * solved couple has 0 for its outcome and PN_INFINITY for the other. */
ProofNumbers search_proof(Search *search, Couple couple);

Prior search_prior(Search *search, Couple couple);

/* Sets an open couple's numbers, as found elsewhere with `work` expansions. */
void search_set_numbers(Search *search, Couple couple, ProofNumbers proof, uint64_t work);

/* A key's nimber, or else the likeliest that is not excluded. */
unsigned search_nimber_guess(Search *search, Key key);

/* The frontier: the numbers of the open couples that took the most work, as opaque bytes that only
 * order a later search. Saving returns the size used, and any thread may do it at any time.
 * Loading accepts any bytes. */
size_t search_save_frontier(const Search *search, uint8_t *bytes, size_t capacity);
void search_load_frontier(Search *search, const uint8_t *bytes, size_t size);

#endif

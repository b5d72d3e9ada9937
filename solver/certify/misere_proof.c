#include "certify/misere_proof.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "certify/certified.h"
#include "certify/hearsay.h"
#include "certify/misere_trees.h"
#include "game/misere/misere.h"
#include "game/position/notation.h"

enum { EXPANSIONS_A_POLL = 64, EXACT = 4 };

/* The heap beside a sum is only ever 0 or 1, as are the values that are proved. */
typedef struct {
    Hearsay hearsay;
    Misere *misere;
    TreeLines trees;
    Dictionary proved; /* sums; bit h: it is a win with heap h; EXACT: and a loss with the other */
    FILE *out;
} Prover;

static Outcome proved_outcome(const Prover *prover, Couple couple) {
    const Definition *entry = dictionary_find(&prover->proved, couple.key.bytes, couple.key.size);
    uint32_t bits = entry ? entry->value : 0;
    return bits >> couple.heap & 1 ? OUTCOME_WIN : bits & EXACT ? OUTCOME_LOSS : OUTCOME_UNKNOWN;
}

static void record(Prover *prover, Couple couple, bool loss) {
    Key key = couple.key;
    Definition *entry = dictionary_find(&prover->proved, key.bytes, key.size);
    if (!entry)
        entry =
            dictionary_at(&prover->proved, dictionary_add(&prover->proved, key.bytes, key.size, 0));
    entry->value |= loss ? EXACT | 1U << !couple.heap : 1U << couple.heap;
    hearsay_confirm(&prover->hearsay, key,
                    loss ? (Fact){.exact = true, .nimber = (uint8_t)couple.heap}
                         : (Fact){.excluded = 1U << couple.heap});
}

static void visit(Prover *prover, Key key, MisereVisitor *visitor, void *context) {
    (void)misere_visit(prover->misere, key, false, visitor, context);
    if (++prover->hearsay.counts.expansions % EXPANSIONS_A_POLL == 0)
        (void)hearsay_poll(&prover->hearsay);
}

static void write_sum(Prover *prover, Key key) {
    const char *plus = "";
    for (Summand summand; summands_take(&key, &summand); plus = "+") {
        char text[NOTATION_LAND_SIZE];
        if (summand.lives)
            notation_write_key(summand.key, text);
        else
            (void)sprintf(text, "t%u", rct_cache_tree(&prover->trees.rct_cache, summand.key));
        (void)fprintf(prover->out, "%s%s", plus, text);
    }
}

/* ---- Lists of children ---- */

typedef struct {
    Prover *prover;
    Couple parent;
    Couple *items; /* each owns its key */
    size_t count, capacity;
    bool implied;  /* a win needs no line: the loss with a heap of one will have one */
    unsigned cost; /* of the believed loss, where that alone is listed */
} Children;

static void add_child(Children *children, const MisereMove *move) {
    Key key = move->child.key;
    key.bytes = memcpy(alloc_resize(NULL, key.size, 1), key.bytes, key.size);
    children->items =
        alloc_reserve(children->items, &children->capacity, children->count + 1, sizeof(Couple));
    children->items[children->count++] = (Couple){key, children->parent.heap ^ move->child.odd};
}

static void clear_children(Children *children) {
    while (children->count)
        free((void *)children->items[--children->count].key.bytes);
}

static bool list_child(void *context, const MisereMove *move) {
    add_child(context, move);
    return true;
}

/* Keeps the believed loss that adds least to the proof: one that is in it, or the cheapest. */
static bool weigh_child(void *context, const MisereMove *move) {
    Children *children = context;
    Couple child = {move->child.key, children->parent.heap ^ move->child.odd};
    Fact fact = hearsay_fact(&children->prover->hearsay, child.key);
    bool proved = proved_outcome(children->prover, child) == OUTCOME_LOSS;
    if (proved || (fact_outcome(fact, child.heap) == OUTCOME_LOSS &&
                   (!children->count || fact.cost < children->cost))) {
        clear_children(children);
        add_child(children, move);
        children->cost = fact.cost;
    }
    return !proved;
}

/* ---- Lines ---- */

static bool name_lands(void *context, const MisereMove *move) {
    Prover *prover = context;
    if (move->result)
        tree_lines_add(&prover->trees, move->result->lands, move->result->count);
    return true;
}

static void write_loss(Prover *prover, Couple couple) {
    visit(prover, couple.key, name_lands, prover);
    write_sum(prover, couple.key);
    (void)fprintf(prover->out, " %u\n", couple.heap);
    prover->hearsay.counts.losing++;
}

typedef struct {
    Prover *prover;
    Couple parent, child;
} Hint;

static bool write_hint(void *context, const MisereMove *move) {
    const Hint *hint = context;
    Prover *prover = hint->prover;
    if ((hint->parent.heap ^ move->child.odd) != hint->child.heap ||
        !key_equal(move->child.key, hint->child.key))
        return true;
    (void)fprintf(prover->out, " %u %u:", hint->parent.heap, move->summand);
    if (!move->result) {
        Key code = rct_cache_code(misere_rct_cache(prover->misere), move->option);
        (void)fprintf(prover->out, "t%u\n",
                      rct_cache_tree(&prover->trees.rct_cache, code) ^ move->child.odd);
        return false;
    }
    Key rest = hint->parent.key;
    Summand summand;
    for (unsigned i = 0; i <= move->summand; i++)
        (void)summands_take(&rest, &summand);
    Land land;
    (void)key_to_land(summand.key, &land);
    certify_write_move(prover->out, &land, &move->result->move);
    (void)fputc('\n', prover->out);
    return !name_lands(prover, move);
}

static void write_win(Prover *prover, Couple couple, Couple child) {
    (void)fputs("not ", prover->out);
    write_sum(prover, couple.key);
    visit(prover, couple.key, write_hint, &(Hint){prover, couple, child});
    prover->hearsay.counts.winning++;
}

/* ---- Proving ---- */

static bool prove(Prover *prover, Couple couple, bool implied);

static bool is_loss(Prover *prover, Couple couple) {
    return prove(prover, couple, false);
}

/* Proves children, from `first` on, until one is a loss; false if none is. */
static bool win_by_any(Children *children, size_t first) {
    Prover *prover = children->prover;
    for (size_t i = 0; i < children->count && !prover->hearsay.failed; i++) {
        Couple child = children->items[(first + i) % children->count];
        if (is_loss(prover, child)) {
            if (!children->implied)
                write_win(prover, children->parent, child);
            return true;
        }
    }
    return false;
}

static bool win_as_believed(Children *children) {
    Prover *prover = children->prover;
    Couple bare = {children->parent.key, 0};
    visit(prover, bare.key, weigh_child, children);
    if (win_by_any(children, 0))
        return true;
    /* Or else by taking the heap. */
    return children->parent.heap &&
           fact_outcome(hearsay_fact(&prover->hearsay, bare.key), 0) == OUTCOME_LOSS &&
           is_loss(prover, bare);
}

static bool is_win(Children *children) {
    Prover *prover = children->prover;
    Couple couple = children->parent;
    Outcome believed = fact_outcome(hearsay_fact(&prover->hearsay, couple.key), couple.heap);
    if (believed != OUTCOME_LOSS && win_as_believed(children))
        return true;
    if (believed == OUTCOME_UNKNOWN) {
        believed = fact_outcome(hearsay_settle(&prover->hearsay, couple), couple.heap);
        if (believed == OUTCOME_WIN && win_as_believed(children))
            return true;
    }
    clear_children(children);
    visit(prover, couple.key, list_child, children);
    size_t first = believed == OUTCOME_WIN
                       ? hearsay_find_loss(&prover->hearsay, children->items, children->count)
                       : 0;
    return win_by_any(children, first) ||
           (couple.heap && prove(prover, (Couple){couple.key, 0}, true));
}

/* A tree alone needs no line but its definition. */
static bool lone_value(Prover *prover, Key key, unsigned *value) {
    Summand summand = {.key = key};
    Key rest = key;
    if (summands_take(&rest, &summand) && (summand.lives || rest.size))
        return false;
    RctCache *rct_cache = misere_rct_cache(prover->misere);
    RctId tree = rct_cache_tree(rct_cache, key);
    *value = rct_cache->pool.nodes[tree].value;
    return true;
}

/* Proves the couple's outcome. Nothing that it returns counts once the hearsay has failed. */
static bool prove(Prover *prover, Couple couple, bool implied) {
    unsigned value;
    if (misere_is(couple.key, SUMMANDS_TOO_LONG) && !prover->hearsay.failed)
        (void)hearsay_settle(&prover->hearsay, couple); /* which says why it cannot */
    if (prover->hearsay.failed)
        return false;
    Outcome proved = proved_outcome(prover, couple);
    if (proved != OUTCOME_UNKNOWN)
        return proved == OUTCOME_LOSS;
    if (lone_value(prover, couple.key, &value)) {
        record(prover, couple, value == couple.heap);
        return value == couple.heap;
    }
    Children children = {.prover = prover, .parent = couple, .implied = implied};
    bool loss = !is_win(&children);
    clear_children(&children);
    free(children.items);
    if (prover->hearsay.failed)
        return false;
    if (loss)
        write_loss(prover, couple);
    record(prover, couple, loss);
    return loss;
}

char *misere_proof(const CertifySetup *setup, const Position *target, Answer *answer,
                   CertifyCounts *counts, Error *error) {
    char *text = NULL;
    size_t size = 0;
    Prover prover = {.out = open_memstream(&text, &size)};
    if (!prover.out) {
        error_set(error, STATUS_FAILURE, "out of memory");
        return NULL;
    }
    prover.misere = misere_create(setup->rules, setup->memory / 5);
    prover.trees = tree_lines_create(setup->rules);
    hearsay_init(&prover.hearsay, setup, error);

    uint8_t bytes[KEY_SIZE_MAX];
    MisereSum whole = misere_sum(prover.misere, target);
    Key key = {memcpy(bytes, whole.key.bytes, whole.key.size), whole.key.size};
    *answer = (Answer){is_loss(&prover, (Couple){key, whole.odd}) ? OUTCOME_LOSS : OUTCOME_WIN, -1};
    tree_lines_add(&prover.trees, target->lands, target->count);
    if (!prover.hearsay.failed)
        tree_lines_write(&prover.trees, prover.out);

    bool proved = hearsay_poll(&prover.hearsay);
    if ((ferror(prover.out) | fclose(prover.out)) && proved)
        proved = error_set(error, STATUS_FAILURE, "out of memory for the certificate");
    *counts = prover.hearsay.counts;
    hearsay_free(&prover.hearsay);
    tree_lines_destroy(&prover.trees);
    misere_destroy(prover.misere);
    dictionary_free(&prover.proved);
    if (proved)
        return text;
    free(text);
    return NULL;
}

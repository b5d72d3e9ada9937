#include "game/misere.h"

#include <stdlib.h>

struct Misere {
    Grove grove;
    size_t grove_memory;
    Mover *mover;
    /* The visit under way. */
    Key summands[SUMMANDS_MAX];
    size_t count;
    WholeMove move;
    WholeVisitor *visit;
    void *context;
    uint8_t codes[MOVE_LANDS_MAX][CODE_SIZE_MAX];
    uint8_t bytes[KEY_SIZE_MAX];
};

Misere *misere_create(Rules rules, size_t memory) {
    Misere *misere = alloc_zeroed(1, sizeof *misere);
    misere->grove = grove_create(rules);
    misere->grove_memory = memory / 4; /* its arrays may be half empty */
    misere->mover = mover_create(rules, memory / 2);
    return misere;
}

void misere_destroy(Misere *misere) {
    if (!misere)
        return;
    grove_destroy(&misere->grove);
    mover_destroy(misere->mover);
    free(misere);
}

Grove *misere_grove(Misere *misere) {
    return &misere->grove;
}

Skeletons *misere_skeletons(Misere *misere) {
    return mover_skeletons(misere->mover);
}

/* The summands that join a sum, in falling order, and the heaps of one that came with them. */
typedef struct {
    Key keys[MOVE_LANDS_MAX];
    size_t count;
    unsigned odd;
} Arrivals;

static void add_key(Arrivals *arrivals, Key key) {
    size_t at = arrivals->count++;
    for (; at && key_compare(arrivals->keys[at - 1], key) < 0; at--)
        arrivals->keys[at] = arrivals->keys[at - 1];
    arrivals->keys[at] = key;
}

/* False if the tree has no code. Its options have one if it has. */
static bool add_tree(Misere *misere, Arrivals *arrivals, Tree tree) {
    if (tree > 1) {
        Key code = grove_code(&misere->grove, tree);
        if (!code.size)
            return false;
        code.bytes = memcpy(misere->codes[arrivals->count], code.bytes, code.size);
        add_key(arrivals, code);
    }
    arrivals->odd ^= tree & 1;
    return true;
}

static void add_land(Misere *misere, Arrivals *arrivals, Key land) {
    if (!grove_is_small(&misere->grove, land) ||
        !add_tree(misere, arrivals, grove_tree(&misere->grove, land)))
        add_key(arrivals, land);
}

/* The key of the present summands, less the one at `without`, and the arrivals. */
static Key join(Misere *misere, size_t without, const Arrivals *arrivals) {
    memset(misere->bytes, 0, SKELETON_PADDED);
    size_t size = 0;
    for (size_t old = 0, arrived = 0;;) {
        old += old == without;
        bool stays = old < misere->count;
        if (arrived < arrivals->count)
            stays = stays && key_compare(misere->summands[old], arrivals->keys[arrived]) >= 0;
        else if (!stays)
            return (Key){misere->bytes, size ? size : 1};
        Key next = stays ? misere->summands[old++] : arrivals->keys[arrived++];
        if (size + next.size > KEY_SIZE_MAX) {
            memset(misere->bytes, 0, SKELETON_PADDED);
            misere->bytes[0] = SUMMANDS_TOO_LONG;
            return (Key){misere->bytes, 1};
        }
        memcpy(misere->bytes + size, next.bytes, next.size);
        size += next.size;
    }
}

static void split(Misere *misere, Key key) {
    misere->count = 0;
    for (Summand summand; summands_take(&key, &summand);)
        misere->summands[misere->count++] = summand.key;
}

Whole misere_whole(Misere *misere, const Position *position) {
    uint8_t so_far[KEY_SIZE_MAX];
    misere->count = 0;
    Whole whole = {join(misere, SIZE_MAX, &(Arrivals){.count = 0}), 0};
    for (size_t i = 0; i < position->count && !misere_is(whole.key, SUMMANDS_TOO_LONG); i++) {
        Arrivals arrivals = {0};
        grove_trim(&misere->grove, misere->grove_memory);
        add_land(misere, &arrivals, position->lands[i]);
        split(misere, (Key){memcpy(so_far, whole.key.bytes, whole.key.size), whole.key.size});
        whole = (Whole){join(misere, SIZE_MAX, &arrivals), whole.odd ^ arrivals.odd};
    }
    misere->count = 0;
    return whole;
}

static bool visit_child(Misere *misere, const Arrivals *arrivals) {
    misere->move.child = (Whole){join(misere, misere->move.summand, arrivals), arrivals->odd};
    return misere->visit(misere->context, &misere->move);
}

static bool visit_result(void *context, const Result *result) {
    Misere *misere = context;
    Arrivals arrivals = {0};
    for (size_t i = 0; i < result->count; i++)
        add_land(misere, &arrivals, result->lands[i]);
    misere->move.result = result;
    return visit_child(misere, &arrivals);
}

static bool visit_tree(Misere *misere, Tree tree) {
    misere->move.result = NULL;
    for (size_t i = 0; i < forest_options(&misere->grove.forest, tree).count; i++) {
        Arrivals arrivals = {0};
        misere->move.option = forest_options(&misere->grove.forest, tree).trees[i];
        (void)add_tree(misere, &arrivals, misere->move.option);
        if (!visit_child(misere, &arrivals))
            return false;
    }
    return true;
}

bool misere_visit(Misere *misere, Key key, bool hinted, WholeVisitor *visit, void *context) {
    grove_trim(&misere->grove, misere->grove_memory);
    misere->visit = visit;
    misere->context = context;
    split(misere, key);
    for (size_t i = misere->count; i-- > 0;) {
        Key summand = misere->summands[i];
        if (i && key_equal(summand, misere->summands[i - 1]))
            continue;
        misere->move.summand = (unsigned)i;
        if (summand.bytes[0] <= CODE_NODES_MAX
                ? !visit_tree(misere, grove_tree(&misere->grove, summand))
                : !mover_results(misere->mover, summand, hinted, visit_result, misere))
            return false;
    }
    return true;
}

#include "cluster/deal.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "cluster/choose.h"

enum {
    DEPTH_MIN = 2, /* one running and one queued */
    DEPTH_MAX = JOB_SLOTS / 2,
    SHORT_JOB = 40, /* expansions: so short that the master could not keep up one at a time */
    BUDGET_MIN = 200,
    BUDGET_MAX = 200000,
    LEAF_PARTS = 2,
    STEP_PARTS = 64,
    SPLIT_WORK = 20000,
    DOUBT_MAX = 1,
};

typedef struct {
    Dealer *dealer;
    Floor floor;
    bool guess;
    unsigned depth;
    size_t hungry, next; /* in dealer->hungry */
} Round;

void deal_start(Dealer *dealer) {
    dealer->hands = alloc_zeroed(dealer->workers + 1, sizeof *dealer->hands);
    dealer->hungry = alloc_zeroed(dealer->workers, sizeof *dealer->hungry);
    dealer->depth = DEPTH_MIN;
}

void deal_free(Dealer *dealer) {
    free(dealer->hands);
    free(dealer->hungry);
    free(dealer->record.bytes);
}

/* A job has no thresholds, so it ends where the master should look at its numbers again: when it
 * has added a part to what its leaf has taken, or to what the whole step has. */
static uint32_t budget_of(const Dealer *dealer, const Node *leaf) {
    uint64_t budget = BUDGET_MIN + leaf->work / LEAF_PARTS +
                      dealer->tree->root->work / dealer->workers / STEP_PARTS;
    return budget < BUDGET_MAX ? (uint32_t)budget : BUDGET_MAX;
}

static void give(Round *round, unsigned worker, Node *leaf) {
    Dealer *dealer = round->dealer;
    Hand *hand = &dealer->hands[worker];
    Job job = {.serial = (uint32_t)dealer->jobs++,
               .budget = budget_of(dealer, leaf),
               .floor = round->floor,
               .slot = (uint8_t)__builtin_ctzll(~hand->used),
               .heap = (uint8_t)leaf->couple.heap,
               .split = leaf->work >= SPLIT_WORK};
    hand->slots[job.slot] =
        (struct Slot){.leaf = leaf, .serial = job.serial, .guess = round->guess};
    hand->used |= 1ULL << job.slot;
    hand->count++;
    hand->guesses += round->guess;
    dealer->out++;
    leaf->busy = true;
    dealer->record.size = 0;
    wire_put(&dealer->record, &job, sizeof job);
    wire_put(&dealer->record, leaf->couple.key.bytes, leaf->couple.key.size);
    dealer->send(dealer->context, RECORD_JOB, worker, dealer->record.bytes, dealer->record.size);
}

/* The next hungry worker in turn, or 0 once all are fed. */
static unsigned next_hungry(Round *round) {
    unsigned *hungry = round->dealer->hungry;
    while (round->hungry) {
        round->next %= round->hungry;
        if (round->dealer->hands[hungry[round->next]].count < round->depth)
            return hungry[round->next];
        hungry[round->next] = hungry[--round->hungry];
    }
    return 0;
}

static bool take_leaf(void *context, Node *leaf) {
    Round *round = context;
    if (leaf->owner && !round->guess && round->dealer->hands[leaf->owner].count < JOB_SLOTS) {
        give(round, leaf->owner, leaf);
    } else {
        give(round, next_hungry(round), leaf);
        round->next++;
    }
    return next_hungry(round);
}

/* Lists the workers that hold at most `most` jobs, the idle ones first. */
static size_t list_hungry(Dealer *dealer, unsigned most) {
    size_t count = 0;
    size_t idle = 0;
    for (unsigned worker = 1; worker <= dealer->workers; worker++) {
        if (dealer->hands[worker].count > most)
            continue;
        dealer->hungry[count++] = worker;
        if (!dealer->hands[worker].count) {
            dealer->hungry[count - 1] = dealer->hungry[idle];
            dealer->hungry[idle++] = worker;
        }
    }
    return count;
}

static void feed(Dealer *dealer, Floor floor, unsigned doubt, unsigned depth) {
    Round round = {.dealer = dealer, .floor = floor, .guess = doubt > 0, .depth = depth};
    round.hungry = list_hungry(dealer, depth / 2);
    if (round.hungry)
        choose_leaves(dealer->tree, doubt, take_leaf, &round);
}

/* Has busy workers make work for those that have none that is needed. Returns for how many none is
 * on its way. */
static size_t ask_to_share(Dealer *dealer) {
    size_t wanting = 0;
    size_t asked = 0;
    for (unsigned worker = 1; worker <= dealer->workers; worker++) {
        wanting += dealer->hands[worker].count == dealer->hands[worker].guesses;
        asked += dealer->hands[worker].asked;
    }
    for (unsigned tried = 0; asked < wanting && tried < dealer->workers; tried++) {
        unsigned worker = dealer->next_asked++ % dealer->workers + 1;
        Hand *hand = &dealer->hands[worker];
        if (hand->count > hand->guesses && !hand->asked) {
            dealer->send(dealer->context, RECORD_SHARE, worker, NULL, 0);
            hand->asked = true;
            asked++;
        }
    }
    return wanting > asked ? wanting - asked : 0;
}

static void cancel(Dealer *dealer, bool all) {
    for (unsigned worker = 1; worker <= dealer->workers; worker++) {
        Hand *hand = &dealer->hands[worker];
        for (uint64_t left = hand->used; left; left &= left - 1) {
            struct Slot *slot = &hand->slots[__builtin_ctzll(left)];
            if (slot->cancelled || (!all && tree_matters(dealer->tree, slot->leaf)))
                continue;
            slot->cancelled = true;
            dealer->send(dealer->context, RECORD_CANCEL, worker, &slot->serial,
                         sizeof slot->serial);
        }
    }
    dealer->tree->pruned = false;
}

void deal_cancel_all(Dealer *dealer) {
    cancel(dealer, true);
}

void deal_round(Dealer *dealer, Floor floor) {
    Tree *tree = dealer->tree;
    tree_collect(tree);
    tree_update(tree, tree->root);
    if (tree->pruned)
        cancel(dealer, false);
    feed(dealer, floor, 0, dealer->depth);
    if (tree->root->outcome != OUTCOME_UNKNOWN || !ask_to_share(dealer))
        return;
    for (unsigned doubt = 1; doubt <= DOUBT_MAX; doubt++)
        feed(dealer, floor, doubt, 1);
}

static void adjust_depth(Dealer *dealer, uint32_t expansions) {
    if (expansions < SHORT_JOB && dealer->depth < DEPTH_MAX)
        dealer->depth++;
    else if (expansions >= 4 * SHORT_JOB)
        dealer->depth = (dealer->depth + DEPTH_MIN) / 2;
}

Node *deal_take_result(Dealer *dealer, unsigned worker, Unpacker body) {
    Result result;
    wire_get(&body, &result, sizeof result);
    Hand *hand = &dealer->hands[worker];
    const struct Slot *slot = &hand->slots[result.slot];
    hand->used &= ~(1ULL << result.slot);
    hand->count--;
    hand->guesses -= slot->guess;
    hand->asked = false;
    dealer->out--;
    slot->leaf->busy = false;
    if (result.ending == ENDED_UNSTARTED) {
        if (!slot->cancelled)
            slot->leaf->owner = 0;
        return slot->leaf;
    }
    slot->leaf->owner = worker;
    adjust_depth(dealer, result.expansions);
    tree_report(dealer->tree, slot->leaf, &result, body);
    return slot->leaf;
}

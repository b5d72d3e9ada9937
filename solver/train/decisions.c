#include "train/decisions.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "base/hash.h"

typedef struct {
    Decisions *decisions;
    Dataset *dataset;
    unsigned heap;
    size_t first;
    unsigned children;
    uint64_t names[DECISION_LANDS_MAX]; /* of the children so far */
} Listing;

void decisions_free(Decisions *decisions) {
    free(decisions->decisions);
    free(decisions->items);
    *decisions = (Decisions){0};
}

/* Adds a child unless it has come before. False once there is no room. */
static bool add_child(Listing *listing, Candidate candidate, unsigned heap) {
    Decisions *all = listing->decisions;
    if (all->item_count + candidate.count - listing->first > DECISION_LANDS_MAX)
        return false;
    uint64_t name = heap;
    for (unsigned i = 0; i < candidate.count; i++)
        name += hash_pair(candidate.lands[i], 1);
    for (unsigned i = 0; i < listing->children; i++) {
        if (listing->names[i] == name)
            return true;
    }
    listing->names[listing->children++] = name;
    all->items = alloc_reserve(all->items, &all->item_capacity, all->item_count + candidate.count,
                               sizeof(Item));
    for (unsigned i = 0; i < candidate.count; i++)
        all->items[all->item_count++] =
            (Item){candidate.lands[i], (uint8_t)candidate.count, (uint8_t)heap};
    return true;
}

static bool add_move(void *context, const KeyChild *child) {
    Listing *listing = context;
    Candidate candidate = {.count = (unsigned)child->count};
    for (size_t i = 0; i < child->count; i++)
        candidate.lands[i] = (uint32_t)dataset_add(listing->dataset, child->keys[i], (Fact){0});
    return !child->count || add_child(listing, candidate, listing->heap ^ child->heap);
}

void decisions_add(Decisions *decisions, Dataset *dataset, KeyChildren *children, const Win *win) {
    Listing listing = {.decisions = decisions,
                       .dataset = dataset,
                       .heap = win->heap,
                       .first = decisions->item_count};
    unsigned sum = 0;
    for (unsigned i = 0; i < win->chosen.count; i++)
        sum ^= dataset->examples[win->chosen.lands[i]].fact.nimber;
    (void)add_child(&listing, win->chosen, sum);
    for (unsigned lower = 0; lower < win->heap; lower++)
        (void)add_child(&listing, (Candidate){{win->example}, 1}, lower);
    dataset_visit_children(dataset, children, win->example, add_move, &listing);
    decisions->decisions = alloc_reserve(decisions->decisions, &decisions->capacity,
                                         decisions->count + 1, sizeof(Decision));
    decisions->decisions[decisions->count++] =
        (Decision){.first = listing.first,
                   .count = (uint32_t)(decisions->item_count - listing.first),
                   .stake = win->stake,
                   .alike = win->alike};
}

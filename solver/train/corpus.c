#include "train/corpus.h"

#include <stdlib.h>
#include <xxhash.h>

#include "base/alloc.h"

static void free_index(Corpus *corpus) {
    if (corpus->index)
        alloc_unmap(corpus->index, (corpus->mask + 1) * sizeof(Slot));
}

void corpus_free(Corpus *corpus) {
    free(corpus->examples);
    free(corpus->bytes);
    free_index(corpus);
    *corpus = (Corpus){0};
}

static uint32_t hash_of(Key land) {
    return (uint32_t)XXH3_64bits(land.bytes, land.size);
}

/* The land's slot, or the free one that it would take. */
static Slot *find(const Corpus *corpus, Key land, uint32_t hash) {
    for (size_t at = hash;; at++) {
        Slot *slot = &corpus->index[at & corpus->mask];
        if (!slot->example ||
            (slot->hash == hash && key_equal(corpus_key(corpus, slot->example - 1), land)))
            return slot;
    }
}

static void grow_index(Corpus *corpus) {
    size_t mask = 2 * corpus->mask + 1;
    Slot *index = alloc_map((mask + 1) * sizeof(Slot));
    for (size_t i = 0; corpus->index && i <= corpus->mask; i++) {
        size_t at = corpus->index[i].hash;
        while (corpus->index[i].example && index[at & mask].example)
            at++;
        if (corpus->index[i].example)
            index[at & mask] = corpus->index[i];
    }
    free_index(corpus);
    corpus->index = index;
    corpus->mask = mask;
}

size_t corpus_add(Corpus *corpus, Key land, Fact fact) {
    if (2 * corpus->count >= corpus->mask)
        grow_index(corpus);
    uint32_t hash = hash_of(land);
    Slot *slot = find(corpus, land, hash);
    if (slot->example) {
        (void)fact_merge(&corpus->examples[slot->example - 1].fact, fact);
        return slot->example - 1;
    }
    corpus->examples =
        alloc_reserve(corpus->examples, &corpus->capacity, corpus->count + 1, sizeof(Example));
    corpus->bytes =
        alloc_reserve(corpus->bytes, &corpus->bytes_capacity, corpus->used + land.size, 1);
    memcpy(corpus->bytes + corpus->used, land.bytes, land.size);
    corpus->examples[corpus->count++] =
        (Example){.place = corpus->used & 0xFFFFFFFFFFFF, .size = land.size & 0xFFFF, .fact = fact};
    corpus->used += land.size;
    *slot = (Slot){hash, (uint32_t)corpus->count};
    return corpus->count - 1;
}

size_t corpus_find(const Corpus *corpus, Key land) {
    return corpus->index ? (size_t)find(corpus, land, hash_of(land))->example - 1 : CORPUS_NONE;
}

void corpus_visit_moves(const Corpus *corpus, Movegen *movegen, size_t example, MoveVisitor *visit,
                        void *context) {
    uint8_t bytes[KEY_SIZE_MAX]; /* adding to the corpus moves its own */
    Key land = corpus_key(corpus, example);
    land.bytes = memcpy(bytes, land.bytes, land.size);
    (void)movegen_visit(movegen, land, visit, context);
}

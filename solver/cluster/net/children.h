/* The open children of a couple, as a worker collects them and packs them into a result. */
#ifndef SPROUTS_CLUSTER_NET_CHILDREN_H
#define SPROUTS_CLUSTER_NET_CHILDREN_H

#include "cluster/net/protocol.h"

/* Zeroed, it is empty. */
typedef struct {
    struct Packed {
        float loss;
        size_t start, size;
    } * items;
    size_t count, capacity;
    Buffer bytes;
} Children;

void children_free(Children *children);

/* A ChildVisitor whose context is the Children. */
void children_add(void *context, const Child *child);

/* Whether one result has room for all of them. */
bool children_fit(const Children *children);

/* Appends as many as a result has room for, the easiest to prove a loss first. */
void children_pack(Children *children, Buffer *buffer);

/* Reads one back: `keys` is its `head->count` packed keys. False at the end. */
bool children_next(Bytes *input, ChildHead *head, Bytes *keys);

#endif

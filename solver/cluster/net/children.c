#include "cluster/net/children.h"

#include <stdlib.h>

#include "base/alloc.h"

enum { ROOM = MESSAGE_SIZE_MAX - sizeof(JobResult) };

void children_free(Children *children) {
    free(children->items);
    free(children->bytes.bytes);
    *children = (Children){0};
}

void children_add(void *context, const Child *child) {
    Children *children = context;
    size_t start = children->bytes.size;
    ChildHead head = {child->proof, child->work, (uint16_t)child->heap, (uint16_t)child->count};
    buffer_add(&children->bytes, &head, sizeof head);
    for (size_t i = 0; i < child->count; i++)
        wire_put_key(&children->bytes, child->keys[i]);
    children->items = alloc_reserve(children->items, &children->capacity, children->count + 1,
                                    sizeof *children->items);
    children->items[children->count++] =
        (struct Packed){child->proof.loss, start, children->bytes.size - start};
}

bool children_fit(const Children *children) {
    return children->bytes.size <= ROOM;
}

static int compare_packed(const void *left, const void *right) {
    const struct Packed *a = left;
    const struct Packed *b = right;
    if (a->loss != b->loss)
        return a->loss < b->loss ? -1 : 1;
    return (a->start > b->start) - (a->start < b->start);
}

void children_pack(Children *children, Buffer *buffer) {
    if (children->count)
        qsort(children->items, children->count, sizeof *children->items, compare_packed);
    size_t room = ROOM;
    for (size_t i = 0; i < children->count && children->items[i].size <= room; i++) {
        buffer_add(buffer, children->bytes.bytes + children->items[i].start,
                   children->items[i].size);
        room -= children->items[i].size;
    }
}

bool children_next(Bytes *input, ChildHead *head, Bytes *keys) {
    if (input->size < sizeof *head)
        return false;
    wire_get(input, head, sizeof *head);
    *keys = *input;
    for (unsigned i = 0; i < head->count; i++)
        (void)wire_get_key(input);
    keys->size -= input->size;
    return true;
}

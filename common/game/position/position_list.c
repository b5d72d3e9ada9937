#include "game/position/position_list.h"

#include <stdlib.h>

#include "base/alloc.h"

enum { ANSWER_BYTES = 128 };

size_t position_bytes(const Position *position) {
    size_t bytes = sizeof *position + MALLOC_OVERHEAD + ANSWER_BYTES;
    for (size_t i = 0; i < position->count; i++)
        bytes += sizeof(Key) + position->lands[i].size + MALLOC_OVERHEAD;
    return bytes;
}

void position_list_add(PositionList *list, Position position) {
    list->items = alloc_reserve(list->items, &list->capacity, list->count + 1, sizeof position);
    list->items[list->count++] = position;
    list->bytes += position_bytes(&position);
}

static int compare_positions(const void *a, const void *b) {
    return position_compare(a, b);
}

void position_list_make_distinct(PositionList *list) {
    if (list->count)
        qsort(list->items, list->count, sizeof *list->items, compare_positions);
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        if (!kept || position_compare(&list->items[kept - 1], &list->items[i]) != 0) {
            list->items[kept++] = list->items[i];
        } else {
            list->bytes -= position_bytes(&list->items[i]);
            position_free(&list->items[i]);
        }
    }
    list->count = kept;
}

void position_list_free(PositionList *list) {
    for (size_t i = 0; i < list->count; i++)
        position_free(&list->items[i]);
    free(list->items);
    *list = (PositionList){0};
}

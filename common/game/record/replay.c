/* Follows every reading of a record forwards, a layer of drawings for each move, and then goes back
 * to keep those that lead to the end. */
#include "game/record/replay.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "game/drawing/drawing_position.h"
#include "game/record/record_resolve.h"

typedef struct {
    Position position;
    uint64_t fingerprint;
    size_t parent; /* the node, and the move from it, that this one's drawing came from */
    DrawingMove move;
    bool has_parent[REPLAY_READINGS_MAX];
    bool kept;
} Node;

typedef struct {
    size_t count, capacity;
    Node *nodes;
    Drawing *drawings; /* one a node; only the last layer keeps them */
} Layer;

/* Returns the node for a drawing, a new one if need be, or NULL if the layer is full. */
static Node *layer_add(Layer *layer, const Drawing *drawing, size_t parent,
                       const DrawingMove *move) {
    Node node = {.position = drawing_position(drawing),
                 .fingerprint = record_resolve_fingerprint(drawing),
                 .parent = parent,
                 .move = *move};
    size_t i = 0;
    while (i < layer->count && (layer->nodes[i].fingerprint != node.fingerprint ||
                                position_compare(&layer->nodes[i].position, &node.position) != 0))
        i++;
    if (i < layer->count || i == REPLAY_READINGS_MAX) {
        position_free(&node.position);
        return i < layer->count ? &layer->nodes[i] : NULL;
    }
    layer->nodes = alloc_reserve(layer->nodes, &layer->capacity, i + 1, sizeof node);
    layer->drawings = alloc_resize(layer->drawings, layer->capacity, sizeof *drawing);
    layer->nodes[i] = node;
    layer->drawings[i] = *drawing;
    return &layer->nodes[layer->count++];
}

static void layer_free(Layer *layer) {
    for (size_t i = 0; i < layer->count; i++)
        position_free(&layer->nodes[i].position);
    free(layer->nodes);
    free(layer->drawings);
}

/* False if there are too many readings. If there are none, `reason` says why. */
static bool layer_advance(const Layer *layer, const RecordMove *written, Rules rules, Layer *next,
                          Error *reason) {
    for (size_t parent = 0; parent < layer->count; parent++) {
        DrawingMove moves[READINGS_MAX];
        size_t count = record_resolve_list(&layer->drawings[parent], written, rules, moves, reason);
        for (size_t i = 0; i < count; i++) {
            Drawing drawing = layer->drawings[parent];
            drawing_play(&drawing, &moves[i]);
            Node *node = layer_add(next, &drawing, parent, &moves[i]);
            if (!node)
                return false;
            node->has_parent[parent] = true;
        }
    }
    return true;
}

static int compare_positions(const void *a, const void *b) {
    return position_compare(a, b);
}

static Readings kept_positions(const Layer *layer) {
    Readings readings = {.positions = alloc_zeroed(layer->count, sizeof(Position))};
    for (const Node *node = layer->nodes; node < layer->nodes + layer->count; node++) {
        if (!node->kept || bsearch(&node->position, readings.positions, readings.count,
                                   sizeof(Position), compare_positions))
            continue;
        readings.positions[readings.count++] = position_copy(&node->position);
        qsort(readings.positions, readings.count, sizeof(Position), compare_positions);
    }
    return readings;
}

static void keep_parents(const Layer *layer, Layer *before) {
    for (const Node *node = layer->nodes; node < layer->nodes + layer->count; node++)
        for (size_t parent = 0; node->kept && parent < before->count; parent++)
            before->nodes[parent].kept |= node->has_parent[parent];
}

static void trace_back(Layer *layers, Replay *replay) {
    Layer *last = &layers[replay->played];
    replay->after = alloc_zeroed(replay->played + 1, sizeof *replay->after);
    replay->moves = alloc_zeroed(replay->played + 1, sizeof *replay->moves);
    replay->endings = last->count;
    replay->ending = last->drawings;
    last->drawings = NULL;
    for (size_t i = 0; i < last->count; i++)
        last->nodes[i].kept = true;
    for (size_t step = replay->played, node = 0; step > 0; step--) {
        replay->moves[step - 1] = layers[step].nodes[node].move;
        node = layers[step].nodes[node].parent;
        keep_parents(&layers[step], &layers[step - 1]);
    }
    for (size_t step = 0; step <= replay->played; step++)
        replay->after[step] = kept_positions(&layers[step]);
}

bool replay_record(const GameRecord *record, Rules rules, Replay *replay, Error *error) {
    Layer *layers = alloc_zeroed(record->count + 1, sizeof *layers);
    Drawing start;
    drawing_start(&start, record->spots);
    layer_add(&layers[0], &start, 0, &(DrawingMove){0});
    *replay = (Replay){0};
    bool followed = true;
    for (; replay->played < record->count; replay->played++) {
        Layer *layer = &layers[replay->played];
        const RecordMove *written = &record->moves[replay->played];
        followed = layer_advance(layer, written, rules, layer + 1, &replay->reason);
        replay->reason.column = written->offset + 1;
        if (!followed || !layer[1].count)
            break;
        free(layer->drawings);
        layer->drawings = NULL;
    }
    replay->legal = replay->played == record->count;
    if (followed)
        trace_back(layers, replay);
    else
        error_at(error, replay->reason.column,
                 "the record has over %d readings by move %zu; say more with lists, '@' and '!'",
                 REPLAY_READINGS_MAX, replay->played + 1);
    for (size_t i = 0; i <= record->count; i++)
        layer_free(&layers[i]);
    free(layers);
    return followed;
}

void replay_free(Replay *replay) {
    for (size_t step = 0; replay->after && step <= replay->played; step++) {
        for (size_t i = 0; i < replay->after[step].count; i++)
            position_free(&replay->after[step].positions[i]);
        free(replay->after[step].positions);
    }
    free(replay->after);
    free(replay->moves);
    free(replay->ending);
    *replay = (Replay){0};
}

bool replay_ambiguous(const Replay *replay) {
    for (size_t step = 0; step <= replay->played; step++)
        if (replay->after[step].count > 1)
            return true;
    return false;
}

/* Follows every reading of a record forwards, a layer of drawings for each move, and then goes back
 * to keep those that lead to the end. */
#include "game/record/replay.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "game/drawing/drawing_position.h"
#include "game/position/position_list.h"
#include "game/record/record_resolve.h"

typedef struct {
    Position position;
    uint64_t fingerprint;
    uint16_t parent, reading; /* the node that this one's drawing came from, and by which move */
    uint64_t parents[REPLAY_READINGS_MAX / 64]; /* a bit for each node that leads to this one */
    bool kept;
} Node;

typedef struct {
    size_t count, capacity;
    Node *nodes;
    Drawing *drawings; /* one a node; only the last layer keeps them */
} Layer;

/* Returns the node for a drawing, a new one if need be, or NULL if the layer is full. */
static Node *layer_add(Layer *layer, const Drawing *drawing, size_t parent, size_t reading) {
    Node node = {.position = drawing_position(drawing),
                 .fingerprint = record_resolve_fingerprint(drawing),
                 .parent = (uint16_t)parent,
                 .reading = (uint16_t)reading};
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

typedef struct {
    Rules rules;
    const WorkLimits *limits;
    size_t bytes; /* of the nodes so far */
    Error *error;
} Follower;

/* If the next layer has no reading, `reason` says why. */
static bool layer_advance(Follower *follower, const Layer *layer, const RecordMove *written,
                          Layer *next, Error *reason) {
    for (size_t parent = 0; parent < layer->count; parent++) {
        DrawingMove moves[READINGS_MAX];
        size_t count =
            record_resolve_list(&layer->drawings[parent], written, follower->rules, moves, reason);
        for (size_t i = 0; i < count; i++) {
            Drawing drawing = layer->drawings[parent];
            drawing_play(&drawing, &moves[i]);
            size_t before = next->count;
            Node *node = layer_add(next, &drawing, parent, i);
            if (!node)
                return error_at(
                    follower->error, written->offset + 1,
                    "the record has over %d readings by move %u; say more with lists, '@' and '!'",
                    REPLAY_READINGS_MAX, drawing.moves);
            node->parents[parent / 64] |= 1ULL << parent % 64;
            follower->bytes += next->count > before ? position_bytes(&node->position) : 0;
            if (!work_limits_check(follower->limits, follower->bytes, "the record's positions",
                                   follower->error))
                return false;
        }
    }
    return true;
}

/* Takes them out of the layer. */
static Readings kept_positions(Layer *layer) {
    PositionList kept = {0};
    for (Node *node = layer->nodes; node < layer->nodes + layer->count; node++) {
        if (node->kept) {
            position_list_add(&kept, node->position);
            node->position = (Position){0};
        }
    }
    position_list_make_distinct(&kept);
    return (Readings){kept.count, kept.items};
}

static void keep_parents(const Layer *layer, Layer *before) {
    for (const Node *node = layer->nodes; node < layer->nodes + layer->count; node++)
        for (size_t parent = 0; node->kept && parent < before->count; parent++)
            before->nodes[parent].kept |= node->parents[parent / 64] >> parent % 64 & 1;
}

static void trace_back(const GameRecord *record, Rules rules, Layer *layers, Replay *replay) {
    Layer *last = &layers[replay->played];
    replay->after = alloc_zeroed(replay->played + 1, sizeof *replay->after);
    replay->moves = alloc_zeroed(replay->played + 1, sizeof *replay->moves);
    replay->endings = last->count;
    replay->ending = last->drawings;
    last->drawings = NULL;
    for (size_t i = 0; i < last->count; i++)
        last->nodes[i].kept = true;
    uint16_t readings[DRAWING_MOVES_MAX];
    for (size_t step = replay->played, node = 0; step > 0; step--) {
        readings[step - 1] = layers[step].nodes[node].reading;
        node = layers[step].nodes[node].parent;
        keep_parents(&layers[step], &layers[step - 1]);
    }
    Drawing drawing;
    drawing_start(&drawing, record->spots);
    for (size_t step = 0; step < replay->played; step++) {
        DrawingMove moves[READINGS_MAX];
        Error none;
        (void)record_resolve_list(&drawing, &record->moves[step], rules, moves, &none);
        replay->moves[step] = moves[readings[step]];
        drawing_play(&drawing, &replay->moves[step]);
    }
    for (size_t step = 0; step <= replay->played; step++)
        replay->after[step] = kept_positions(&layers[step]);
}

bool replay_record_within(const GameRecord *record, Rules rules, const WorkLimits *limits,
                          Replay *replay, Error *error) {
    Follower follower = {rules, limits, 0, error};
    Layer *layers = alloc_zeroed(record->count + 1, sizeof *layers);
    Drawing start;
    drawing_start(&start, record->spots);
    layer_add(&layers[0], &start, 0, 0);
    *replay = (Replay){0};
    bool followed = true;
    for (; replay->played < record->count; replay->played++) {
        Layer *layer = &layers[replay->played];
        const RecordMove *written = &record->moves[replay->played];
        followed = layer_advance(&follower, layer, written, layer + 1, &replay->reason);
        replay->reason.column = written->offset + 1;
        if (!followed || !layer[1].count)
            break;
        free(layer->drawings);
        layer->drawings = NULL;
    }
    replay->legal = replay->played == record->count;
    if (followed)
        trace_back(record, rules, layers, replay);
    for (size_t i = 0; i <= record->count; i++)
        layer_free(&layers[i]);
    free(layers);
    return followed;
}

bool replay_record(const GameRecord *record, Rules rules, Replay *replay, Error *error) {
    return replay_record_within(record, rules, &(WorkLimits){0}, replay, error);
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

/* Take each boundary as a vertex and each letter as an edge. The land can be drawn exactly when
 * this graph can, with each vertex's edges in the boundary's order or its reverse. (A region's
 * boundaries are mirrored together, but they lie in different parts of the graph, and a part can be
 * mirrored whole.) Walk around a spanning forest: no two of the other edges, the chords, may
 * interleave. Reversing a vertex changes whether two chords do only where their paths through the
 * forest part, so each pair gives one equation mod 2 in at most two vertices. */
#include "game/analysis/planar.h"

#include "game/position/notation.h"

typedef struct {
    Land land;
    Links links;
    bool reached[LINKS_MAX];       /* of a boundary */
    uint16_t parent[LINKS_MAX];    /* of a boundary */
    uint16_t depth[LINKS_MAX];     /* of a boundary */
    uint16_t place[LINKS_MAX];     /* of a corner, along the walk */
    uint16_t chords[LINKS_MAX];    /* each by the corner that the walk meets last */
    uint16_t state[2 * LINKS_MAX]; /* joins 2b, "b is as written", and 2b + 1 to what they imply */
    unsigned places, chord_count;
} Graph;

/* Walks around a boundary, and all below it, from a corner. */
static void walk(Graph *graph, unsigned entry, bool root) {
    unsigned boundary = graph->links.boundary[entry];
    unsigned first = graph->land.first_corner[boundary];
    unsigned size = graph->land.first_corner[boundary + 1] - first;
    graph->reached[boundary] = true;
    for (unsigned step = !root; step < size; step++) {
        unsigned corner = first + (entry - first + step) % size;
        unsigned mate = graph->links.mate[corner];
        unsigned behind = graph->links.boundary[mate];
        if (!graph->reached[behind]) {
            graph->parent[behind] = (uint16_t)boundary;
            graph->depth[behind] = (uint16_t)(graph->depth[boundary] + 1);
            walk(graph, mate, false);
        } else if (mate != corner) {
            graph->place[corner] = (uint16_t)++graph->places;
            if (graph->place[mate])
                graph->chords[graph->chord_count++] = (uint16_t)corner;
        }
    }
}

/* Lists the forest's edges between a chord's ends, each by its lower boundary. */
static unsigned chord_path(const Graph *graph, unsigned chord, uint16_t path[LINKS_MAX]) {
    unsigned ends[2] = {graph->links.boundary[chord],
                        graph->links.boundary[graph->links.mate[chord]]};
    unsigned count = 0;
    while (ends[0] != ends[1]) {
        unsigned *deeper = &ends[graph->depth[ends[0]] < graph->depth[ends[1]]];
        path[count++] = (uint16_t)*deeper;
        *deeper = graph->parent[*deeper];
    }
    return count;
}

/* Finds the ends of the stretch that a chord's path shares with the marked one, if there is one. */
static bool shared_ends(const Graph *graph, unsigned chord, const bool *marked, unsigned ends[2]) {
    uint16_t path[LINKS_MAX];
    uint8_t degree[LINKS_MAX];
    unsigned count = chord_path(graph, chord, path);
    for (unsigned i = 0; i < count; i++)
        degree[path[i]] = degree[graph->parent[path[i]]] = 0;
    for (unsigned i = 0; i < count; i++) {
        degree[path[i]] += marked[path[i]];
        degree[graph->parent[path[i]]] += marked[path[i]];
    }
    unsigned found = 0;
    for (unsigned i = 0; i < 2 * count; i++) {
        unsigned boundary = i % 2 ? graph->parent[path[i / 2]] : path[i / 2];
        if (degree[boundary] == 1)
            ends[found++] = boundary;
        degree[boundary] = 0;
    }
    return found > 0;
}

/* `early` ends before `late` does. */
static bool interleave(const Graph *graph, unsigned early, unsigned late) {
    unsigned begins = graph->place[graph->links.mate[late]];
    return graph->place[graph->links.mate[early]] < begins && begins < graph->place[early];
}

/* Requires that just one of two boundaries be reversed, or else neither or both. */
static bool require(Graph *graph, const unsigned ends[2], bool just_one) {
    for (unsigned reversed = 0; reversed < 2; reversed++) {
        unsigned root = links_root(graph->state, 2 * ends[0] + reversed);
        graph->state[root] =
            (uint16_t)links_root(graph->state, 2 * ends[1] + (reversed ^ just_one));
    }
    return links_root(graph->state, 2 * ends[0]) != links_root(graph->state, 2 * ends[0] + 1);
}

/* Finds two chords that must cross, given that those before them do not. */
static bool find_crossing(Graph *graph, unsigned corners[2]) {
    for (unsigned i = 0; i < 2 * land_boundaries(&graph->land); i++)
        graph->state[i] = (uint16_t)i;
    for (unsigned b = 0; b < land_boundaries(&graph->land); b++)
        if (!graph->reached[b])
            walk(graph, graph->land.first_corner[b], true);
    for (unsigned late = 0; late < graph->chord_count; late++) {
        uint16_t path[LINKS_MAX];
        bool marked[LINKS_MAX] = {false};
        corners[1] = graph->chords[late];
        for (unsigned i = chord_path(graph, corners[1], path); i-- > 0;)
            marked[path[i]] = true;
        for (unsigned early = 0; early < late; early++) {
            unsigned ends[2];
            corners[0] = graph->chords[early];
            bool cross = interleave(graph, corners[0], corners[1]);
            if (shared_ends(graph, corners[0], marked, ends) ? !require(graph, ends, cross) : cross)
                return true;
        }
    }
    return false;
}

/* Finds a corner in its land's text, and gives the length of its name. */
static const char *corner_text(const char *text, unsigned corner, int *length) {
    for (;; text += *length) {
        text += strspn(text, ".|");
        bool untouched = *text == '0';
        *length = (int)(untouched        ? strcspn(text, ".|")
                        : text[1] == '(' ? strcspn(text, ")") + 1
                                         : 1);
        if (!untouched && corner-- == 0)
            return text;
    }
}

bool planar_land(Key key, bool reversed[LINKS_MAX], Error *reason) {
    Graph graph = {0};
    unsigned corners[2];
    key_to_land(key, &graph.land);
    links_find(&graph.land, &graph.links);
    if (!find_crossing(&graph, corners)) {
        for (unsigned b = 0; b < land_boundaries(&graph.land); b++)
            reversed[b] = links_root(graph.state, 2 * b) > links_root(graph.state, 2 * b + 1);
        return true;
    }
    char text[NOTATION_LAND_SIZE];
    int lengths[2];
    notation_write_land(&graph.land, text);
    const char *first = corner_text(text, corners[0], &lengths[0]);
    const char *second = corner_text(text, corners[1], &lengths[1]);
    return error_set(reason, STATUS_NEGATIVE,
                     "its regions meet their shared spots in orders that no mirroring reconciles: "
                     "lines would cross between %.*s and %.*s in the land %s",
                     lengths[0], first, lengths[1], second, text);
}

bool planar_position(const Position *position, Error *reason) {
    bool reversed[LINKS_MAX];
    for (size_t i = 0; i < position->count; i++)
        if (!planar_land(position->lands[i], reversed, reason))
            return false;
    return true;
}

#include "game/drawing/drawing_moves.h"

#include "base/random.h"
#include "game/drawing/drawing_alike.h"

typedef struct {
    const Drawing *drawing;
    Rules rules;
    DrawingVisitor *visit;
    void *context;
    AlikeBoundaries alike;
    DrawingMove move;
} Lister;

static bool is_live(const Drawing *drawing, unsigned corner) {
    return drawing_lives(drawing, drawing_spot(corner)) > 0;
}

static bool can_join(const Drawing *drawing, unsigned from, unsigned to) {
    if (drawing_spot(from) == drawing_spot(to))
        return drawing_lives(drawing, drawing_spot(from)) >= 2;
    return is_live(drawing, from) && is_live(drawing, to);
}

static bool visit_curve(Lister *lister, unsigned from, unsigned to) {
    if (!can_join(lister->drawing, from, to))
        return true;
    lister->move.from = from;
    lister->move.to = to;
    lister->move.new_spot = true;
    if (!lister->visit(lister->context, &lister->move))
        return false;
    lister->move.new_spot = false;
    return !rules_black_white(lister->rules) || lister->visit(lister->context, &lister->move);
}

/* Visits the curves from one boundary to another, or to itself with each pair of corners once. */
static bool visit_curves(Lister *lister, unsigned first, unsigned second) {
    const uint16_t *next = lister->drawing->next;
    unsigned from = first;
    do {
        unsigned to = first == second ? from : second;
        do {
            if (!visit_curve(lister, from, to))
                return false;
            to = next[to];
        } while (to != second);
        from = next[from];
    } while (from != first);
    return true;
}

/* Steps like an odometer whose wheels are the groups, leaving out the first boundary of group
 * `split`. Returns false on coming back to nothing enclosed. */
static bool next_division(Lister *lister, unsigned split, unsigned taken[SPOTS_MAX]) {
    const AlikeBoundaries *alike = &lister->alike;
    for (unsigned group = 0; group < alike->groups; group++) {
        unsigned start = alike->start[group] + (group == split);
        if (start + taken[group] < alike->start[group + 1]) {
            drawing_mark_boundary(lister->drawing, alike->corner[start + taken[group]++], true,
                                  lister->move.enclosed);
            return true;
        }
        while (taken[group])
            drawing_mark_boundary(lister->drawing, alike->corner[start + --taken[group]], false,
                                  lister->move.enclosed);
    }
    return false;
}

static bool visit_group(Lister *lister, unsigned group) {
    const AlikeBoundaries *alike = &lister->alike;
    unsigned first = alike->corner[alike->start[group]];
    unsigned taken[SPOTS_MAX] = {0};
    for (unsigned other = group; other < alike->groups; other++) {
        unsigned index = alike->start[other] + (other == group);
        if (index < alike->start[other + 1] && !visit_curves(lister, first, alike->corner[index]))
            return false;
    }
    do {
        if (!visit_curves(lister, first, first))
            return false;
    } while (next_division(lister, group, taken));
    return true;
}

bool drawing_visit_region(const Drawing *drawing, unsigned region, Rules rules,
                          DrawingVisitor *visit, void *context) {
    Lister lister = {.drawing = drawing, .rules = rules, .visit = visit, .context = context};
    drawing_alike(drawing, region, &lister.alike);
    for (unsigned group = 0; group < lister.alike.groups; group++)
        if (!visit_group(&lister, group))
            return false;
    return true;
}

bool drawing_visit_moves(const Drawing *drawing, Rules rules, DrawingVisitor *visit,
                         void *context) {
    unsigned lives[DRAWING_REGION_LIMIT];
    drawing_region_lives(drawing, lives);
    for (unsigned region = 0; region < drawing->regions; region++)
        if (lives[region] >= 2 && !drawing_visit_region(drawing, region, rules, visit, context))
            return false;
    return true;
}

bool drawing_random_move(const Drawing *drawing, Rules rules, uint64_t *seed, DrawingMove *move) {
    unsigned lives[DRAWING_REGION_LIMIT];
    unsigned choices[DRAWING_CORNER_LIMIT];
    unsigned count = 0;
    drawing_region_lives(drawing, lives);
    for (unsigned c = drawing_next_live(drawing, 0); c; c = drawing_next_live(drawing, c))
        if (lives[drawing->region[c]] >= 2)
            choices[count++] = c;
    if (!count)
        return false;
    *move = (DrawingMove){.from = choices[random_below(seed, count)]};
    unsigned region = drawing->region[move->from];
    unsigned partners = 0;
    for (unsigned i = 0; i < count; i++)
        if (drawing->region[choices[i]] == region && can_join(drawing, move->from, choices[i]))
            choices[partners++] = choices[i];
    move->to = choices[random_below(seed, partners)];
    move->new_spot = !rules_black_white(rules) || random_below(seed, 2);
    if (!drawing_splits(drawing, move))
        return true;

    /* The share is drawn first, or large regions would always be halved. */
    enum { SHARES = 16 };
    unsigned share = random_below(seed, SHARES + 1);
    unsigned split = drawing_boundary(drawing, move->from);
    count = drawing_live_boundaries(drawing, region, choices);
    for (unsigned i = 0; i < count; i++)
        if (random_below(seed, SHARES) < share && drawing_boundary(drawing, choices[i]) != split)
            drawing_mark_boundary(drawing, choices[i], true, move->enclosed);
    return true;
}

/* Threads draft the lines, playing the moves again to learn their text and their lemmas. Trees get
 * their numbers on the caller's thread, so that the text does not depend on the threads. */
#include "certify/write.h"

#include <stdlib.h>

#include "certify/misere_trees.h"
#include "game/position/notation.h"

enum { FORMAT_VERSION = 2, GOALS_A_TASK = 16, TASKS_A_THREAD = 64, NUMBER_SIZE = 16 };

/* A draft is text, in which a NUL starts a Mark. Its key follows it. */
typedef struct {
    enum { MARK_EVEN_TREE, MARK_ODD_TREE, MARK_SMALL_LAND } kind;
    uint32_t size;
} Mark;

typedef struct {
    Proof *proof;
    KeyChildren *children;
    bool *lemmas;   /* by index: whether a line uses it */
    Numbers latest; /* the lemmas of the child in hand */
    Buffer *draft;
    const Goal *goal;
    bool found;        /* the move of a win */
    uint64_t lines[2]; /* of wins, and of losses */
} Drafter;

typedef struct {
    Proof *proof;
    Drafter *drafters; /* by thread */
    Numbers goals;     /* of a batch; each begins a line */
    Buffer *drafts;    /* by task */
    TreeLines trees;   /* in misere play */
    FILE *out;
} Writer;

/* ---- Drafting ---- */

static void add_text(Buffer *draft, const char *text) {
    buffer_add(draft, text, strlen(text));
}

static void add_number(Buffer *draft, const char *before, unsigned number) {
    char text[NUMBER_SIZE];
    char *digit = text + sizeof text;
    do
        *--digit = (char)('0' + number % 10);
    while (number /= 10);
    add_text(draft, before);
    buffer_add(draft, digit, (size_t)(text + sizeof text - digit));
}

static void add_mark(Buffer *draft, unsigned kind, Key key) {
    buffer_add(draft, "", 1);
    buffer_add(draft, &(Mark){kind, (uint32_t)key.size}, sizeof(Mark));
    buffer_add(draft, key.bytes, key.size);
}

static void add_sum(Buffer *draft, Key key) {
    const char *plus = "";
    for (Summand summand; summands_take(&key, &summand); plus = "+") {
        add_text(draft, plus);
        Land land;
        char text[NOTATION_LAND_SIZE];
        if (summand.lives && key_to_land(summand.key, &land))
            buffer_add(draft, text, notation_write_land(&land, text));
        else
            add_mark(draft, MARK_EVEN_TREE, summand.key);
    }
}

/* A certificate numbers the corners in the order of the text, and counts the untouched spots that
 * start a region as one corner. */
static unsigned corner_number(const Land *land, unsigned region, unsigned corner) {
    unsigned before = 0;
    for (unsigned earlier = 0; earlier < region; earlier++)
        before += land->untouched[earlier] > 0;
    if (corner == MOVE_UNTOUCHED)
        return before + land->first_corner[land->first_boundary[region]];
    return before + (land->untouched[region] > 0) + corner;
}

static void add_move(Buffer *draft, const Land *land, const Move *move) {
    unsigned from = corner_number(land, move->region, move->from);
    unsigned to = corner_number(land, move->region, move->to);
    add_number(draft, "", from < to ? from : to);
    add_number(draft, move->new_spot ? "-" : "~", from < to ? to : from);
    if (!move->split)
        return;
    add_number(draft, "/", move->enclosed_untouched);
    for (unsigned i = 0; i < move->enclosed_count; i++)
        add_number(draft, ",",
                   corner_number(land, move->region, land->first_corner[move->enclosed[i]]));
}

static void note_lemma(void *context, uint32_t lemma) {
    numbers_add(&((Drafter *)context)->latest, lemma);
}

/* Notes what a checker needs in order to see that these lands are what the proof took them for. */
static void use_lands(Drafter *drafter, const Key *lands, size_t count) {
    while (drafter->latest.count)
        drafter->lemmas[drafter->latest.at[--drafter->latest.count]] = true;
    const RctCache *trees = key_children_trees(drafter->children);
    for (size_t i = 0; trees && i < count; i++) {
        if (rct_cache_is_small(trees, lands[i]))
            add_mark(drafter->draft, MARK_SMALL_LAND, lands[i]);
    }
}

static bool use_child(void *context, const KeyChild *child) {
    Drafter *drafter = context;
    if (child->result)
        use_lands(drafter, child->result->lands, child->result->count);
    return !drafter->proof->failed;
}

/* Any move to losses in use will do, whichever reason brought them into the proof. */
static bool is_winning(const Graph *graph, const Goal *win, const KeyChild *child) {
    unsigned heap = child->heap;
    for (size_t i = 0; i < child->count; i++) {
        const Goal *loss = graph_loss_in_use(graph, child->keys[i]);
        if (!loss)
            return false;
        heap ^= loss->says.heap;
    }
    return heap == win->says.heap;
}

static bool add_winning_move(void *context, const KeyChild *child) {
    Drafter *drafter = context;
    if (!is_winning(&drafter->proof->graph, drafter->goal, child)) {
        drafter->latest.count = 0;
        return !drafter->proof->failed;
    }
    drafter->found = true;
    RctCache *trees = key_children_trees(drafter->children);
    if (trees)
        add_number(drafter->draft, "", child->summand);
    add_text(drafter->draft, trees ? ":" : "");
    if (!child->result) {
        add_mark(drafter->draft, child->option % 2 ? MARK_ODD_TREE : MARK_EVEN_TREE,
                 rct_cache_code(trees, child->option));
        return false;
    }
    Key rest = statement_key(&drafter->goal->says);
    Summand summand;
    for (unsigned i = 0; i <= child->summand; i++)
        (void)summands_take(&rest, &summand);
    Land land;
    (void)key_to_land(summand.key, &land);
    add_move(drafter->draft, &land, &child->result->move);
    use_child(drafter, child);
    return false;
}

/* Sets the goals in use on a key by their heaps, and returns its loss if that is one. */
static const Goal *goals_on(const Graph *graph, Key key, const Goal *wins[NIMBER_LIMIT]) {
    const Goal *loss = NULL;
    memset(wins, 0, NIMBER_LIMIT * sizeof(Goal *));
    uint32_t hash = graph_hash(key);
    size_t cursor = 0;
    for (GoalId id; (id = graph_find(graph, key, hash, &cursor));) {
        const Goal *goal = graph_goal(graph, id);
        if (goal->uses)
            *(goal->says.loss ? &loss : &wins[goal->says.heap]) = goal;
    }
    return loss;
}

/* A key has one line: that of its loss, or else one for all its wins, made for the lowest. A
 * checker finds the moves to the smaller nimbers of a loss by itself. */
static void draft_line(Drafter *drafter, const Goal *goal) {
    Key key = statement_key(&goal->says);
    const Goal *wins[NIMBER_LIMIT];
    const Goal *first = goals_on(&drafter->proof->graph, key, wins);
    for (unsigned heap = 0; !first; heap++)
        first = wins[heap];
    if (first != goal)
        return;
    add_text(drafter->draft, goal->says.loss ? "" : "not ");
    add_sum(drafter->draft, key);
    if (goal->says.loss) {
        add_number(drafter->draft, " ", goal->says.heap);
        (void)key_children_moves(drafter->children, key, 0, use_child, drafter);
    }
    for (unsigned heap = 0; !goal->says.loss && heap < NIMBER_LIMIT; heap++) {
        if (!(drafter->goal = wins[heap]))
            continue;
        add_number(drafter->draft, " ", heap);
        add_text(drafter->draft, " ");
        drafter->found = false;
        uint32_t first =
            drafter->proof->graph.expansions.at[wins[heap]->expansion + EXPANSION_MOVE];
        (void)key_children_moves(drafter->children, key, first, add_winning_move, drafter);
        if (!drafter->found)
            proof_refuted(drafter->proof, (Couple){key, heap}, false);
    }
    add_text(drafter->draft, "\n");
    drafter->lines[goal->says.loss]++;
}

static Drafter *drafter_of(const Writer *writer, unsigned thread, Buffer *draft) {
    Drafter *drafter = &writer->drafters[thread];
    if (!drafter->proof) {
        drafter->lemmas = alloc_zeroed(lemma_count(writer->proof->setup->rules) + 1, sizeof(bool));
        drafter->children = proof_children(writer->proof, thread);
        simplifier_watch(key_children_simplifier(drafter->children), note_lemma, drafter);
        drafter->proof = writer->proof;
    }
    drafter->draft = draft;
    return drafter;
}

static void draft_some(void *context, unsigned thread, size_t task) {
    const Writer *writer = context;
    Buffer draft = {0};
    Drafter *drafter = drafter_of(writer, thread, &draft);
    for (size_t i = task * GOALS_A_TASK; i < (task + 1) * GOALS_A_TASK && i < writer->goals.count;
         i++)
        draft_line(drafter, graph_goal(&writer->proof->graph, writer->goals.at[i]));
    writer->drafts[task] = draft;
}

/* ---- Writing ---- */

/* Frees the draft. */
static void write_draft(Writer *writer, Buffer *draft) {
    for (size_t at = 0; at < draft->size && !writer->proof->failed;) {
        size_t length = strnlen((const char *)draft->bytes + at, draft->size - at);
        (void)fwrite(draft->bytes + at, 1, length, writer->out);
        if ((at += length + 1) > draft->size)
            break;
        Mark mark;
        memcpy(&mark, draft->bytes + at, sizeof mark);
        Key key = {draft->bytes + at + sizeof mark, mark.size};
        at += sizeof mark + mark.size;
        if (mark.kind == MARK_SMALL_LAND)
            tree_lines_add(&writer->trees, key);
        else
            (void)fprintf(writer->out, "t%u",
                          rct_cache_tree(&writer->trees.rct_cache, key) +
                              (mark.kind == MARK_ODD_TREE));
    }
    free(draft->bytes);
    *draft = (Buffer){0};
}

static void write_claim(Writer *writer, const EngineTarget *target) {
    char *text = notation_write(target->position);
    if (target->nimber)
        (void)fprintf(writer->out, "claim %s nimber %d\n", text, target->answer.nimber);
    else
        (void)fprintf(writer->out, "claim %s %s\n", text, outcome_name(target->answer.outcome));
    free(text);
    Buffer draft = {0};
    Drafter *drafter = drafter_of(writer, 0, &draft);
    Position lands;
    (void)simplify_position(key_children_simplifier(drafter->children), target->position, &lands);
    use_lands(drafter, lands.lands, lands.count);
    position_free(&lands);
    write_draft(writer, &draft);
}

static void write_goals(Writer *writer) {
    Proof *proof = writer->proof;
    const Graph *graph = &proof->graph;
    size_t most = (size_t)proof->threads * TASKS_A_THREAD;
    writer->drafts = alloc_zeroed(most, sizeof(Buffer));
    for (GoalId id = 1; id < graph->goals.count && !proof->failed && !ferror(writer->out);) {
        for (writer->goals.count = 0;
             id < graph->goals.count && writer->goals.count < most * GOALS_A_TASK;
             id = graph_next(graph, id)) {
            if (graph_goal(graph, id)->uses)
                numbers_add(&writer->goals, id);
        }
        size_t tasks = (writer->goals.count + GOALS_A_TASK - 1) / GOALS_A_TASK;
        proof_in_parallel(proof, tasks, draft_some, writer);
        for (size_t task = 0; task < tasks; task++)
            write_draft(writer, &writer->drafts[task]);
        proof->counts.losing = proof->counts.winning = 0;
        for (unsigned thread = 0; thread < proof->threads; thread++) {
            proof->counts.losing += writer->drafters[thread].lines[true];
            proof->counts.winning += writer->drafters[thread].lines[false];
        }
    }
    free(writer->drafts);
    free(writer->goals.at);
}

static void mark_lemma(void *lemmas, uint32_t lemma) {
    ((bool *)lemmas)[lemma] = true;
}

static void write_lemmas(const Writer *writer) {
    Rules rules = writer->proof->setup->rules;
    for (uint32_t lemma = 0; lemma < lemma_count(rules); lemma++) {
        bool used = false;
        for (unsigned thread = 0; thread < writer->proof->threads; thread++)
            used |= writer->drafters[thread].lemmas && writer->drafters[thread].lemmas[lemma];
        if (used) {
            LemmaText text = lemma_text(rules, lemma);
            (void)fprintf(writer->out, "lemma %s %s %u\n", text.pendant, text.replacement,
                          text.heap);
        }
    }
}

bool write_certificate(Proof *proof, const EngineTarget *targets, size_t count, FILE *out) {
    Rules rules = proof->setup->rules;
    Writer writer = {proof, alloc_zeroed(proof->threads, sizeof(Drafter)), .out = out};
    if (rules_misere(rules)) {
        writer.trees = tree_lines_create(proof, out);
        simplifier_watch(writer.trees.simplifier, mark_lemma, drafter_of(&writer, 0, NULL)->lemmas);
    }
    (void)fprintf(out, "sprouts-certificate %d\nrules %s\n", FORMAT_VERSION, rules_name(rules));
    for (size_t i = 0; i < count && proof_poll(proof); i++)
        write_claim(&writer, &targets[i]);
    write_goals(&writer);
    if (!proof->failed && (!rules_misere(rules) || tree_lines_write(&writer.trees)))
        write_lemmas(&writer);
    if (rules_misere(rules))
        tree_lines_destroy(&writer.trees);
    for (Drafter *drafter = writer.drafters; drafter < writer.drafters + proof->threads;
         drafter++) {
        if (drafter->children)
            simplifier_watch(key_children_simplifier(drafter->children), NULL, NULL);
        free(drafter->lemmas);
        free(drafter->latest.at);
    }
    free(writer.drafters);
    return !proof->failed;
}

/* The graph's two arrays only grow, so the file is a series of their new parts. */
#include "certify/resume.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include "base/clock.h"
#include "base/text/outfile.h"
#include "base/version.h"

enum { SAVE_SECONDS = 5 };

/* The new goals and expansions follow it. */
typedef struct {
    uint64_t goals, expansions; /* in numbers */
    uint64_t checksum;
} Part;

/* Each checksum goes on from the last, and the first from all that decides how the derivation
 * begins. So a part is read only after those that it was written after. */
static uint64_t checksum(const Proof *proof, Part part) {
    const Graph *graph = &proof->graph;
    uint64_t sum = XXH3_64bits_withSeed(graph->goals.at + proof->goals_saved,
                                        part.goals * sizeof(uint32_t), proof->saved_checksum);
    return XXH3_64bits_withSeed(graph->expansions.at + proof->expansions_saved,
                                part.expansions * sizeof(uint32_t), sum);
}

static void note_saved(Proof *proof, Part part) {
    proof->goals_saved += part.goals;
    proof->expansions_saved += part.expansions;
    proof->bytes_saved += sizeof part + (part.goals + part.expansions) * sizeof(uint32_t);
    proof->saved_checksum = part.checksum;
}

static bool read_numbers(FILE *file, Numbers *numbers, size_t count) {
    numbers->at =
        alloc_reserve(numbers->at, &numbers->capacity, numbers->count + count, sizeof(uint32_t));
    return fread(numbers->at + numbers->count, sizeof(uint32_t), count, file) == count;
}

static bool read_part(Proof *proof, FILE *file, uint64_t file_numbers) {
    Graph *graph = &proof->graph;
    Part part;
    if (fread(&part, sizeof part, 1, file) != 1 || part.goals > file_numbers ||
        part.expansions > file_numbers ||
        !proof_has_room(proof, (part.goals + part.expansions) * sizeof(uint32_t)) ||
        !read_numbers(file, &graph->goals, part.goals) ||
        !read_numbers(file, &graph->expansions, part.expansions) ||
        checksum(proof, part) != part.checksum)
        return false;
    GoalId id = (GoalId)graph->goals.count;
    for (graph->goals.count += part.goals; id < graph->goals.count; id = graph_next(graph, id))
        graph_adopt(graph, id);
    size_t at = graph->expansions.count;
    for (graph->expansions.count += part.expansions; at < graph->expansions.count;
         at += graph->expansions.at[at + EXPANSION_LENGTH], proof->counts.resumed++)
        graph_goal(graph, graph->expansions.at[at + EXPANSION_GOAL])->expansion = (uint32_t)at;
    note_saved(proof, part);
    return proof_poll(proof);
}

static uint64_t first_checksum(const Proof *proof) {
    const char *build = version_build_id();
    const Graph *graph = &proof->graph;
    uint64_t settings[] = {proof->setup->rules,
                           proof->setup->thorough,
                           proof->greedy,
                           proof->older_files,
                           !proof->estimator       ? 0
                           : proof->setup->weights ? proof->setup->weights->checksum
                                                   : 1,
                           proof->extends_book ? proof->book_files + 1 : 0,
                           XXH3_64bits(build, strlen(build)),
                           XXH3_64bits(graph->goals.at, graph->goals.count * sizeof(uint32_t))};
    return XXH3_64bits(settings, sizeof settings);
}

bool resume_name(Proof *proof, const char *out) {
    if (outfile_is_direct(out))
        return false;
    size_t size = strlen(out) + sizeof ".resume";
    proof->resume_path = alloc_zeroed(size, 1);
    (void)snprintf(proof->resume_path, size, "%s.resume", out);
    return access(proof->resume_path, F_OK) == 0;
}

bool resume_begin(Proof *proof) {
    if (!proof->resume_path)
        return true;
    proof->saved_checksum = first_checksum(proof);
    proof->goals_saved = proof->graph.goals.count;
    proof->expansions_saved = proof->graph.expansions.count;
    FILE *file = fopen(proof->resume_path, "re");
    struct stat status;
    bool more = file && fstat(fileno(file), &status) == 0;
    while (more)
        more = read_part(proof, file, (uint64_t)status.st_size / sizeof(uint32_t));
    if (file)
        (void)fclose(file);
    proof->saved_at = clock_now();
    return !proof->failed;
}

static void save(Proof *proof) {
    const Graph *graph = &proof->graph;
    Part part = {.goals = graph->goals.count - proof->goals_saved,
                 .expansions = graph->expansions.count - proof->expansions_saved};
    FILE *file = fopen(proof->resume_path, "ae");
    if (file && !part.expansions) {
        (void)fclose(file);
    } else if (file) {
        part.checksum = checksum(proof, part);
        bool written = ftruncate(fileno(file), (off_t)proof->bytes_saved) == 0 &&
                       fwrite(&part, sizeof part, 1, file) &&
                       fwrite(graph->goals.at + proof->goals_saved, sizeof(uint32_t), part.goals,
                              file) == part.goals &&
                       fwrite(graph->expansions.at + proof->expansions_saved, sizeof(uint32_t),
                              part.expansions, file) == part.expansions;
        if (fclose(file) == 0 && written)
            note_saved(proof, part);
    }
    proof->saved_at = clock_now();
}

void resume_tend(Proof *proof) {
    if (proof->resume_path && clock_now() - proof->saved_at >= SAVE_SECONDS)
        save(proof);
}

void resume_end(Proof *proof) {
    if (!proof->resume_path)
        return;
    /* What a false fact suggested is better forgotten. */
    if (proof->failed && proof->error->status != STATUS_NEGATIVE)
        save(proof);
    else
        (void)unlink(proof->resume_path);
}

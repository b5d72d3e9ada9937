#include "book/book.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/dictionary.h"
#include "base/text/lines.h"
#include "book/book_file.h"
#include "game/key_children.h"
#include "game/position/notation.h"

/* A land with more children than that is in no proof of the book, and would keep a query waiting.
 */
enum { CHILDREN_MAX = 100000, PATH_SIZE = 2 * PATH_MAX };

struct Book {
    Rules rules;
    char folder[PATH_MAX];
    BookEntry *entries;
    size_t count, capacity;
    size_t loaded;         /* of the entries' files */
    Dictionary lands;      /* to their nimbers, plus NIMBER_LIMIT times the index of their file */
    KeyChildren *children; /* for book_fact_by_moves(), when it is first called */
};

/* Looks from the folder of a program or library to where the book is installed, or is built. */
static bool find_beside(const char *program, char folder[PATH_MAX]) {
    static const char *const places[] = {"book", "../share/sprouts/book", "../configs/book",
                                         "../../configs/book"};
    char real[PATH_MAX];
    if (!realpath(program, real))
        return false;
    *strrchr(real, '/') = '\0';
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        char place[PATH_SIZE];
        (void)snprintf(place, sizeof place, "%s/%s", real, places[i]);
        if (realpath(place, folder))
            return true;
    }
    return false;
}

static bool find_folder(const char *given, const char *program, char folder[PATH_MAX],
                        Error *error) {
    given = given ? given : getenv("SPROUTS_BOOK");
    if (given && *given)
        return realpath(given, folder) ||
               error_set(error, STATUS_USAGE, "there is no book at %s", given);
    return find_beside(program, folder) ||
           error_set(
               error, STATUS_FAILURE,
               "the book is not installed with this program; name its folder in SPROUTS_BOOK");
}

/* Reads an outcome and a nimber. False unless they are well formed and agree. */
static bool read_answer(const char *outcome, const char *nimber, Rules rules, Answer *answer) {
    *answer = (Answer){OUTCOME_UNKNOWN, -1};
    while (strcmp(outcome, outcome_name(answer->outcome)) != 0) {
        if (answer->outcome++ == OUTCOME_LOSS)
            return false;
    }
    if (strcmp(nimber, "-") == 0)
        return true;
    answer->nimber = (int)strtol(nimber, NULL, 10);
    return !nimber[strspn(nimber, "0123456789")] && !rules_misere(rules) &&
           answer->outcome == (answer->nimber ? OUTCOME_WIN : OUTCOME_LOSS);
}

/* A row starts with the columns file, position, outcome and nimber. */
static bool take_row(void *context, const char *text, Error *error) {
    Book *book = context;
    char file[NAME_MAX + 1];
    char outcome[9];
    char nimber[4];
    int start = 0;
    int end = 0;
    if (sscanf(text, "%255s %n%*s%n %8s %3s", file, &start, &end, outcome, nimber) != 3)
        return error_set(error, STATUS_FAILURE, "the row lacks a column");
    if (strcmp(file, "file") == 0)
        return true;
    BookEntry entry = {0};
    if (!read_answer(outcome, nimber, book->rules, &entry.answer))
        return error_set(error, STATUS_FAILURE, "outcome %s with nimber %s is no result", outcome,
                         nimber);
    if (!notation_parse(text + start, (size_t)(end - start), &entry.position, error))
        return false;
    entry.file = memcpy(alloc_zeroed(strlen(file) + 1, 1), file, strlen(file));
    book->entries = alloc_reserve(book->entries, &book->capacity, book->count + 1, sizeof entry);
    book->entries[book->count++] = entry;
    return true;
}

static Book *open_book(const char *folder, const char *program, Rules rules, Error *error) {
    Book *book = alloc_zeroed(1, sizeof *book);
    book->rules = rules;
    if (find_folder(folder, program, book->folder, error)) {
        char path[PATH_SIZE];
        (void)snprintf(path, sizeof path, "%s/%s.tsv", book->folder, rules_name(rules));
        if (access(path, F_OK) != 0 || lines_read_items(path, take_row, book, error))
            return book;
    }
    book_close(book);
    return NULL;
}

Book *book_open(const char *folder, Rules rules, Error *error) {
    return open_book(folder, "/proc/self/exe", rules, error);
}

Book *book_open_beside(const char *program, Rules rules, Error *error) {
    return open_book(NULL, program, rules, error);
}

void book_close(Book *book) {
    if (!book)
        return;
    for (size_t i = 0; i < book->count; i++) {
        free(book->entries[i].file);
        position_free(&book->entries[i].position);
    }
    free(book->entries);
    dictionary_free(&book->lands);
    key_children_destroy(book->children);
    free(book);
}

const BookEntry *book_entries(const Book *book, size_t *count) {
    *count = book->count;
    return book->entries;
}

size_t book_files_for(const Book *book, const Position *position, bool nimber) {
    for (size_t i = 0; i < book->count; i++) {
        const BookEntry *entry = &book->entries[i];
        bool answers =
            nimber ? entry->answer.nimber >= 0 : entry->answer.outcome != OUTCOME_UNKNOWN;
        if (answers && !position->heap && position_compare(&entry->position, position) == 0)
            return i + 1;
    }
    return 0;
}

bool book_agrees(Answer listed, Answer known, const Position *position, Error *error) {
    if ((listed.outcome == known.outcome || listed.outcome == OUTCOME_UNKNOWN ||
         known.outcome == OUTCOME_UNKNOWN) &&
        (listed.nimber == known.nimber || listed.nimber < 0 || known.nimber < 0))
        return true;
    char *text = notation_write(position);
    error_set(
        error, STATUS_FAILURE,
        "the book's result for %.200s contradicts the database; `make verify` checks the book",
        text);
    free(text);
    return false;
}

Answer book_result(const Book *book, const Position *position) {
    size_t files = book_files_for(book, position, true);
    files = files ? files : book_files_for(book, position, false);
    return files ? book->entries[files - 1].answer : (Answer){OUTCOME_UNKNOWN, -1};
}

static bool take_land(void *context, Key key, Fact fact, Error *error) {
    Book *book = context;
    const Definition *known = dictionary_find(&book->lands, key.bytes, key.size);
    if (!known)
        dictionary_add(&book->lands, key.bytes, key.size,
                       fact.nimber + NIMBER_LIMIT * (uint32_t)book->loaded);
    return !known || known->value % NIMBER_LIMIT == fact.nimber ||
           error_set(error, STATUS_FAILURE, "it contradicts an earlier file");
}

bool book_load_first(Book *book, size_t files, Error *error) {
    for (; book->loaded < files; book->loaded++) {
        const BookEntry *entry = &book->entries[book->loaded];
        if (book->loaded && strcmp(entry->file, entry[-1].file) == 0)
            continue;
        char path[PATH_SIZE];
        (void)snprintf(path, sizeof path, "%s/%s", book->folder, entry->file);
        if (!book_file_read(path, book->rules, take_land, book, error))
            return false;
    }
    return true;
}

bool book_load(Book *book, Error *error) {
    return book_load_first(book, book->count, error);
}

size_t book_land_count(const Book *book) {
    return book->lands.count;
}

Fact book_fact_in(const Book *book, size_t files, Key key) {
    const Definition *known = dictionary_find(&book->lands, key.bytes, key.size);
    if (!known || known->value / NIMBER_LIMIT >= files)
        return (Fact){0};
    return (Fact){.exact = true, .nimber = known->value % NIMBER_LIMIT};
}

Fact book_fact(void *book, Key key) {
    return book_fact_in(book, SIZE_MAX, key);
}

bool book_each(const Book *book, FactVisitor *visit, void *context, Error *error) {
    for (size_t place = 1; place < book->lands.used;) {
        const Definition *land = dictionary_at(&book->lands, (uint32_t)place);
        Fact fact = {.exact = true, .nimber = land->value % NIMBER_LIMIT};
        if (!visit(context, (Key){(const uint8_t *)land->string, land->size}, fact, error))
            return false;
        place += (sizeof *land + land->size + 3) / sizeof(uint32_t);
    }
    return true;
}

typedef struct {
    Book *book;
    Fact fact;
    size_t children;
} Moves;

static bool exclude_child(void *context, const KeyChild *child) {
    Moves *moves = context;
    unsigned nimber = child->heap;
    for (size_t i = 0; i < child->count; i++) {
        Fact fact = book_fact(moves->book, child->keys[i]);
        if (!fact.exact)
            return ++moves->children < CHILDREN_MAX;
        nimber ^= fact.nimber;
    }
    moves->fact.excluded |= nimber < NIMBER_LIMIT ? 1U << nimber : 0;
    return ++moves->children < CHILDREN_MAX;
}

Fact book_fact_by_moves(void *book, Key key) {
    Moves moves = {.book = book, .fact = book_fact(book, key)};
    if (moves.fact.exact || !moves.book->lands.count || misere_is(key, SUMMANDS_TOO_LONG))
        return moves.fact;
    if (!moves.book->children)
        moves.book->children = key_children_create(moves.book->rules, MISERE_MEMORY);
    (void)key_children_visit(moves.book->children, key, exclude_child, &moves);
    return moves.fact;
}

#include "store/lmdb/fsck.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "store/format/manifest.h"
#include "store/lmdb/db_dir.h"
#include "store/lmdb/fault_guard.h"
#include "store/lmdb/pages.h"

enum { TREE_FLAGS = 0x7F, TREE_INTEGER_KEYS = 8, TREE_DEPTH_MAX = 32, OUTPUT_BYTES = 1 << 20 };

typedef enum { TREE_FREE_LIST, TREE_NAMES, TREE_RECORDS } TreeKind;

typedef struct {
    TreeKind kind;
    Table table;       /* of TREE_RECORDS; TABLE_COUNT for one that must be empty */
    bool skips_leaves; /* they are counted, and not read */
} Tree;

/* The records of a table, so far. */
typedef struct {
    uint64_t count, damaged;
    Link link;     /* that the next one must hold, */
    bool unlinked; /* unless the last was damaged */
} Tally;

typedef struct {
    int file, out; /* `out` is -1 unless the walk copies */
    bool quick;    /* it checks only the allocation */
    PagesHeader header;
    size_t page_size;
    uint8_t *seen; /* a bit a page */
    uint64_t seen_count;
    uint64_t at;        /* the page to blame, */
    const char *action; /* unless this failed, */
    int code;           /* with this errno */
    Buffer overflow;
    Tally tallies[TABLE_COUNT];
    Manifest manifest;
    Buffer output;    /* the pages of the copy that are not written yet */
    uint64_t written; /* how many are, the headers included */
} Walk;

/* The keys that a page may hold: from `low` to before `high`. An empty key is no bound. */
typedef struct {
    Key low, high;
} Range;

static bool succeeded(Walk *walk, bool done, const char *action) {
    if (!done && errno) {
        walk->action = action;
        walk->code = errno;
    }
    return done;
}

static bool was_read(Walk *walk, bool done) {
    return succeeded(walk, done, "read " DB_DIR_DATA);
}

static bool mark(Walk *walk, uint64_t page) {
    if (page < HEADER_PAGES || page > walk->header.last_page ||
        walk->seen[page / 8] >> page % 8 & 1)
        return false;
    walk->seen[page / 8] |= (uint8_t)(1 << page % 8);
    walk->seen_count++;
    return true;
}

/* ---- The copy: each page follows those that it points to ---- */

static bool write_output(Walk *walk) {
    Buffer *output = &walk->output;
    off_t start = (off_t)(walk->written * walk->page_size);
    ssize_t part = 1;
    for (size_t done = 0; part > 0 && done < output->size; done += (size_t)part)
        part = pwrite(walk->out, output->bytes + done, output->size - done, start + (off_t)done);
    walk->written += output->size / walk->page_size;
    output->size = 0;
    return succeeded(walk, part > 0, "write the copy");
}

/* Adds a page, or a run of overflow pages, and gives it its new number. */
static bool copy_pages(Walk *walk, Tree tree, Bytes pages, uint64_t *number) {
    static const uint8_t ZEROS[PAGE_SIZE_MAX];
    if (walk->out < 0 || tree.kind == TREE_FREE_LIST)
        return true;
    *number = walk->written + walk->output.size / walk->page_size;
    buffer_add(&walk->output, number, sizeof *number);
    buffer_add(&walk->output, pages.bytes + sizeof *number, pages.size - sizeof *number);
    buffer_add(&walk->output, ZEROS, -pages.size % walk->page_size);
    return walk->output.size < OUTPUT_BYTES || write_output(walk);
}

static bool copy_headers(Walk *walk, PagesRoot names) {
    if (!write_output(walk))
        return false;
    PagesHeader header = walk->header;
    header.names = names;
    header.free_list =
        (PagesRoot){header.free_list.page_size, header.free_list.flags, .page = UINT64_MAX};
    header.last_page = walk->written - 1;
    walk->written = 0;
    for (header.commit = 0; header.commit < HEADER_PAGES; header.commit++) {
        if (!copy_pages(walk, (Tree){.kind = TREE_NAMES},
                        (Bytes){(const uint8_t *)&header, sizeof header}, &header.page))
            return false;
    }
    return write_output(walk);
}

/* ---- Leaves ---- */

static void tally_record(Walk *walk, Table table, StoredRecord record) {
    Tally *tally = &walk->tallies[table];
    Entry entry;
    Error other_version; /* opening has refused it already */
    bool sound =
        record_codec_open(table, record, &entry) &&
        (table != TABLE_MANIFEST || manifest_read(entry.payload, &walk->manifest, &other_version));
    tally->count++;
    tally->damaged +=
        !sound || (!tally->unlinked && record_codec_link(record.value) != tally->link);
    tally->unlinked = !sound;
    tally->link = record_codec_link_to(record.key);
}

/* A free list's value is a count and so many page numbers, descending. */
static bool mark_free(Walk *walk, Bytes list) {
    uint64_t count;
    if (list.size < sizeof count)
        return false;
    memcpy(&count, list.bytes, sizeof count);
    bool sound = count < list.size / sizeof count;
    for (uint64_t i = 1; sound && i <= count; i++) {
        uint64_t page;
        memcpy(&page, list.bytes + i * sizeof page, sizeof page);
        sound = mark(walk, page);
    }
    return sound;
}

static bool walk_record(Walk *walk, Tree tree, StoredRecord record) {
    if (tree.kind == TREE_FREE_LIST)
        return mark_free(walk, record.value);
    if (tree.table < TABLE_COUNT && !walk->quick)
        tally_record(walk, tree.table, record);
    return tree.table < TABLE_COUNT;
}

static bool walk_overflow(Walk *walk, Tree tree, Key key, size_t size, uint64_t *first) {
    if (walk->quick && tree.kind == TREE_RECORDS &&
        pages_takes_one(key.size, size, walk->page_size))
        return mark(walk, *first);
    Buffer *pages = &walk->overflow;
    if (!was_read(walk, pages_read_overflow(walk->file, walk->page_size, *first, size, pages)))
        return false;
    Page page;
    memcpy(&page, pages->bytes, sizeof page);
    uint64_t length = pages_overflow_length(page);
    if (page.number != *first || page.kind != PAGE_OVERFLOW ||
        pages->size > length * walk->page_size)
        return false;
    for (uint64_t i = 0; i < length; i++) {
        if (!mark(walk, *first + i))
            return false;
    }
    length = (pages->size + walk->page_size - 1) / walk->page_size; /* in the copy */
    page.lower = (uint16_t)length;
    page.upper = (uint16_t)(length >> 16);
    memcpy(pages->bytes, &page, sizeof page);
    return walk_record(walk, tree, (StoredRecord){key, {pages->bytes + sizeof page, size}}) &&
           copy_pages(walk, tree, buffer_bytes(pages), first);
}

static bool walk_tree(Walk *walk, Tree tree, PagesRoot *root);

/* `value` is changed to what the copy needs. */
static bool walk_value(Walk *walk, Tree tree, PageNode node, Key key, uint8_t *value) {
    bool sound;
    if (tree.kind == TREE_NAMES) {
        PagesRoot root;
        if (node.flags != NODE_TREE || node.size != sizeof root)
            return false;
        memcpy(&root, value, sizeof root);
        /* Nothing is deleted from these tables, so LMDB changes only the leaves that it shows. */
        Table table = table_named(key);
        bool skips_leaves = walk->quick && table < TABLE_COST_INDEX && !root.overflows;
        sound = walk_tree(walk, (Tree){TREE_RECORDS, table, skips_leaves}, &root);
        memcpy(value, &root, sizeof root);
    } else if (node.flags == NODE_OVERFLOWS) {
        uint64_t first;
        memcpy(&first, value, sizeof first);
        sound = walk_overflow(walk, tree, key, node.size, &first);
        memcpy(value, &first, sizeof first);
    } else {
        sound = !node.flags && walk_record(walk, tree, (StoredRecord){key, {value, node.size}});
    }
    return sound;
}

/* ---- Trees ---- */

static bool in_range(const Walk *walk, Tree tree, Key key, Range range) {
    if (tree.kind != TREE_FREE_LIST)
        return key.size && (!range.low.size || key_compare(range.low, key) <= 0) &&
               (!range.high.size || key_compare(key, range.high) < 0);
    uint64_t commit;
    if (key.size != sizeof commit)
        return false;
    memcpy(&commit, key.bytes, sizeof commit);
    return commit <= walk->header.commit;
}

static bool walk_page(Walk *walk, Tree tree, uint64_t *number, unsigned depth, Range range);

static bool walk_child(Walk *walk, Tree tree, uint8_t *start, unsigned depth, Range range) {
    enum { NUMBER_BYTES = 6 };
    uint64_t child = 0;
    memcpy(&child, start, NUMBER_BYTES);
    bool sound = walk_page(walk, tree, &child, depth, range);
    memcpy(start, &child, NUMBER_BYTES);
    return sound;
}

static bool walk_page(Walk *walk, Tree tree, uint64_t *number, unsigned depth, Range range) {
    bool leaf = depth == 1;
    bool sound = mark(walk, *number);
    if (!sound || (leaf && tree.skips_leaves))
        return sound;
    size_t size = walk->page_size;
    size_t count = 0;
    uint8_t *page = alloc_resize(NULL, size, 1);
    walk->at = *number;
    sound = was_read(walk, pages_read(walk->file, page, size, *number * size)) &&
            pages_is_sound(page, size, *number, leaf ? PAGE_LEAF : PAGE_BRANCH, &count);
    for (size_t i = 0; sound && i < count; i++) {
        Key key;
        Range part = range;
        PageNode node = pages_node(page, i, &key);
        uint8_t *at = page + (key.bytes - page);
        if (i + 1 < count)
            pages_node(page, i + 1, &part.high);
        if (leaf && i) /* the key before was in range, and is less */
            part.low.size = 0;
        walk->at = *number;
        if (leaf || i) { /* a branch's first key means nothing */
            sound = in_range(walk, tree, key, part);
            part.low = key;
        }
        sound = sound && (leaf ? walk_value(walk, tree, node, key, at + key.size)
                               : walk_child(walk, tree, at - sizeof node, depth - 1, part));
    }
    sound = sound && copy_pages(walk, tree, (Bytes){page, size}, number);
    free(page);
    return sound;
}

static bool walk_tree(Walk *walk, Tree tree, PagesRoot *root) {
    if ((root->flags & TREE_FLAGS) != (tree.kind == TREE_FREE_LIST ? TREE_INTEGER_KEYS : 0))
        return false;
    if (root->page == UINT64_MAX)
        return !root->depth;
    return root->depth && root->depth < TREE_DEPTH_MAX &&
           walk_page(walk, tree, &root->page, root->depth, (Range){0});
}

/* ---- Verdicts ---- */

static bool check_tallies(const Walk *walk, bool complete, Error *error) {
    uint64_t total = 0;
    Table first = TABLE_MANIFEST;
    for (Table table = TABLE_CLAIMS; table < TABLE_COUNT; table = table_next(table)) {
        const Tally *tally = &walk->tallies[table];
        uint64_t damaged = tally->damaged;
        if (!damaged && complete && table < TABLE_MANIFEST && walk->manifest.format) {
            uint64_t expected = walk->manifest.counts[table];
            if (tally->count != expected || tally->link != walk->manifest.last_links[table])
                damaged = tally->count < expected ? expected - tally->count : 1;
        }
        if (damaged && !total)
            first = table;
        total += damaged;
    }
    return !total || damage_found(error, "%" PRIu64 " %s changed or missing, %s %s", total,
                                  total == 1 ? "record is" : "records are",
                                  total == 1 ? "in" : "the first in", table_name(first));
}

static bool judge(const Walk *walk, bool sound, Error *error) {
    if (walk->code)
        return db_dir_failure(error, walk->action, walk->code);
    if (!check_tallies(walk, sound, error))
        return false;
    if (!sound)
        return damage_found(error, "page %" PRIu64 " of " DB_DIR_DATA " is malformed", walk->at);
    uint64_t lost = walk->header.last_page + 1 - walk->seen_count;
    return !lost || damage_found(error, "%" PRIu64 " pages of " DB_DIR_DATA " are lost", lost);
}

static bool walk_file(int file, int out, bool quick, Error *error) {
    Walk walk = {.file = file,
                 .out = out,
                 .quick = quick,
                 .seen_count = HEADER_PAGES,
                 .written = HEADER_PAGES};
    if (!pages_header(file, &walk.header, error))
        return false;
    walk.page_size = walk.header.free_list.page_size;
    walk.seen = alloc_zeroed(walk.header.last_page / 8 + 1, 1);
    PagesRoot names = walk.header.names;
    bool sound = walk_tree(&walk, (Tree){.kind = TREE_NAMES}, &names) &&
                 walk_tree(&walk, (Tree){.kind = TREE_FREE_LIST}, &walk.header.free_list) &&
                 (out < 0 || copy_headers(&walk, names));
    free(walk.seen);
    free(walk.overflow.bytes);
    free(walk.output.bytes);
    return judge(&walk, sound, error);
}

bool fsck_check_allocation(int file, Error *error) {
    return walk_file(file, -1, true, error);
}

bool fsck_check(int file, Error *error) {
    return walk_file(file, -1, false, error);
}

bool fsck_copy(int file, int out, Error *error) {
    return walk_file(file, out, false, error);
}

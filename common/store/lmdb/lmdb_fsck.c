#include "store/lmdb/lmdb_fsck.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "store/lmdb/db_dir.h"
#include "store/lmdb/fault_guard.h"

/*   | Page | offsets of the nodes -> lower     free     upper <- nodes | */
typedef struct {
    uint64_t number;
    uint16_t unused, kind, lower, upper; /* an overflow page has its length in the last two */
} Page;

/*   | Node | key | value, or the number of the overflow page that has it | */
typedef struct {
    uint32_t size; /* of the value; in a branch, with `flags`, the child's page */
    uint16_t flags, key_size;
} Node;

_Static_assert(sizeof(size_t) == 8 && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "the database needs a 64-bit little-endian machine");

enum { PAGE_BRANCH = 1, PAGE_LEAF = 2, PAGE_OVERFLOW = 4 };
enum { NODE_OVERFLOWS = 1, NODE_TREE = 2 };
enum { TREE_FLAGS = 0x7F, TREE_INTEGER_KEYS = 8, TREE_DEPTH_MAX = 32 };
enum { PAGE_SIZE_MIN = 4096, PAGE_SIZE_MAX = 32768, HEADER_PAGES = 2, HEADER_TRIES = 5 };

static bool read_at(int file, void *bytes, size_t size, uint64_t offset) {
    return offset < INT64_MAX / 2 && pread(file, bytes, size, (off_t)offset) == (ssize_t)size;
}

static bool read_header(int file, uint64_t index, size_t page_size, PagesHeader *header) {
    if (!read_at(file, header, sizeof *header, index * page_size))
        return false;
    uint32_t size = header->free_list.page_size;
    return header->magic == 0xBEEFC0DE && header->version == 1 && header->commit % 2 == index &&
           size >= PAGE_SIZE_MIN && size <= PAGE_SIZE_MAX && !(size & (size - 1)) &&
           (!index || size == page_size) && header->last_page < (uint64_t)1 << 40;
}

bool lmdb_fsck_header(int file, PagesHeader *header, Error *error) {
    /* A writer may be in the middle of one. */
    for (int tries = 0; tries < HEADER_TRIES; tries++) {
        PagesHeader even;
        PagesHeader odd;
        if (read_header(file, 0, 0, &even) &&
            read_header(file, 1, even.free_list.page_size, &odd) &&
            (even.commit == odd.commit + 1 || odd.commit == even.commit + 1)) {
            *header = even.commit > odd.commit ? even : odd;
            return true;
        }
        (void)nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    }
    return damage_found(error, DB_DIR_DATA " does not begin with a database's header");
}

uint8_t *lmdb_fsck_map_start(void *key, size_t page_size) {
    uint8_t *start = (uint8_t *)key - (uintptr_t)key % page_size;
    Page page;
    memcpy(&page, start, sizeof page);
    return start - page.number * page_size;
}

static bool overflow_holds(Page page, size_t size, size_t page_size, uint64_t *length) {
    *length = page.lower | (uint64_t)page.upper << 16;
    return (page.kind & PAGE_OVERFLOW) && sizeof page + size <= *length * page_size;
}

bool lmdb_fsck_value_fits(Sealed record, size_t page_size) {
    if (record.value.bytes == record.key.bytes + record.key.size)
        return record.value.size < page_size;
    Page page;
    uint64_t length;
    memcpy(&page, record.value.bytes - sizeof page, sizeof page);
    return overflow_holds(page, record.value.size, page_size, &length);
}

static size_t node_size(Node node, bool leaf) {
    size_t value = node.flags & NODE_OVERFLOWS ? sizeof(uint64_t) : node.size;
    return (sizeof node + node.key_size + (leaf ? value : 0) + 1) & ~(size_t)1;
}

static bool read_overflow(int file, size_t page_size, const uint8_t *reference, Node node,
                          Buffer *value) {
    uint64_t page;
    memcpy(&page, reference, sizeof page);
    struct stat status;
    if (node.size > SEAL_VALUE_MAX || fstat(file, &status) != 0 ||
        page + node.size / page_size > (uint64_t)status.st_size / page_size)
        return false;
    value->bytes = alloc_reserve(value->bytes, &value->capacity, (size_t)node.size + 1, 1);
    value->size = node.size;
    return read_at(file, value->bytes, node.size, page * page_size + sizeof(Page));
}

/* ---- Checking ---- */

typedef enum { TREE_FREE_LIST, TREE_NAMES, TREE_RECORDS } TreeKind;

typedef struct {
    int file;
    const PagesHeader *header;
    size_t page_size;
    uint8_t *seen; /* a bit a page */
    uint64_t seen_count;
    uint64_t at; /* the page to blame */
    Buffer overflow;
} Walk;

/* The keys that a page may hold: from `low` to before `high`. An empty key is no bound. */
typedef struct {
    Key low, high;
} Range;

static bool walk_tree(Walk *walk, TreeKind kind, PagesRoot root);

static bool claim(Walk *walk, uint64_t page) {
    if (page < HEADER_PAGES || page > walk->header->last_page ||
        walk->seen[page / 8] >> page % 8 & 1)
        return false;
    walk->seen[page / 8] |= (uint8_t)(1 << page % 8);
    walk->seen_count++;
    return true;
}

static bool claim_overflow(Walk *walk, const uint8_t *reference, Node node) {
    uint64_t first;
    memcpy(&first, reference, sizeof first);
    Page page;
    uint64_t length;
    if (!read_at(walk->file, &page, sizeof page, first * walk->page_size) || page.number != first ||
        page.kind != PAGE_OVERFLOW || !overflow_holds(page, node.size, walk->page_size, &length))
        return false;
    for (uint64_t i = 0; i < length; i++) {
        if (!claim(walk, first + i))
            return false;
    }
    return true;
}

/* A free list's value is a count and so many page numbers, descending. */
static bool claim_free(Walk *walk, Bytes list) {
    uint64_t count;
    if (list.size < sizeof count)
        return false;
    memcpy(&count, list.bytes, sizeof count);
    bool sound = count < list.size / sizeof count;
    for (uint64_t i = 1; sound && i <= count; i++) {
        uint64_t page;
        memcpy(&page, list.bytes + i * sizeof page, sizeof page);
        sound = claim(walk, page);
    }
    return sound;
}

static bool walk_value(Walk *walk, TreeKind kind, Node node, const uint8_t *value) {
    if (kind == TREE_NAMES) {
        PagesRoot root;
        if (node.flags != NODE_TREE || node.size != sizeof root)
            return false;
        memcpy(&root, value, sizeof root);
        return walk_tree(walk, TREE_RECORDS, root);
    }
    if (!node.flags)
        return kind == TREE_RECORDS || claim_free(walk, (Bytes){value, node.size});
    if (node.flags != NODE_OVERFLOWS || !claim_overflow(walk, value, node))
        return false;
    return kind == TREE_RECORDS ||
           (read_overflow(walk->file, walk->page_size, value, node, &walk->overflow) &&
            claim_free(walk, buffer_bytes(&walk->overflow)));
}

/* Finds a page's node and its key; false if they do not lie within the page. */
static bool find_node(const Walk *walk, const uint8_t *bytes, size_t index, Node *node, Key *key) {
    Page page;
    memcpy(&page, bytes, sizeof page);
    uint16_t offset;
    memcpy(&offset, bytes + sizeof page + index * sizeof offset, sizeof offset);
    if (offset < page.upper || offset + sizeof *node > walk->page_size)
        return false;
    memcpy(node, bytes + offset, sizeof *node);
    *key = (Key){bytes + offset + sizeof *node, node->key_size};
    return offset + node_size(*node, page.kind == PAGE_LEAF) <= walk->page_size;
}

static bool in_range(const Walk *walk, TreeKind kind, Key key, Range range) {
    if (kind != TREE_FREE_LIST)
        return key.size && (!range.low.size || key_compare(range.low, key) <= 0) &&
               (!range.high.size || key_compare(key, range.high) < 0);
    uint64_t commit;
    if (key.size != sizeof commit)
        return false;
    memcpy(&commit, key.bytes, sizeof commit);
    return commit <= walk->header->commit;
}

static bool walk_page(Walk *walk, TreeKind kind, uint64_t number, unsigned depth, Range range) {
    Page page = {0};
    bool leaf = depth == 1;
    uint8_t *bytes = alloc_resize(NULL, walk->page_size, 1);
    bool sound = claim(walk, number) &&
                 read_at(walk->file, bytes, walk->page_size, number * walk->page_size);
    if (sound) {
        walk->at = number;
        memcpy(&page, bytes, sizeof page);
    }
    sound = sound && page.number == number && page.kind == (leaf ? PAGE_LEAF : PAGE_BRANCH) &&
            page.lower > sizeof page && page.lower % 2 == 0 && page.lower <= page.upper &&
            page.upper <= walk->page_size;
    size_t count = sound ? (page.lower - sizeof page) / sizeof(uint16_t) : 0;
    size_t used = page.upper;
    for (size_t i = 0; sound && i < count; i++) {
        Node node;
        Node next;
        Key key;
        Range part = range;
        sound = find_node(walk, bytes, i, &node, &key) &&
                (i + 1 == count || find_node(walk, bytes, i + 1, &next, &part.high));
        if (sound && (leaf || i)) { /* a branch's first key means nothing */
            sound = in_range(walk, kind, key, part);
            part.low = key;
        }
        if (!sound)
            break;
        used += node_size(node, leaf);
        sound =
            leaf ? walk_value(walk, kind, node, key.bytes + key.size)
                 : walk_page(walk, kind, node.size | (uint64_t)node.flags << 32, depth - 1, part);
        if (sound)
            walk->at = number;
    }
    free(bytes);
    return sound && used == walk->page_size;
}

static bool walk_tree(Walk *walk, TreeKind kind, PagesRoot root) {
    if ((root.flags & TREE_FLAGS) != (kind == TREE_FREE_LIST ? TREE_INTEGER_KEYS : 0))
        return false;
    if (root.page == UINT64_MAX)
        return !root.depth;
    return root.depth && root.depth < TREE_DEPTH_MAX &&
           walk_page(walk, kind, root.page, root.depth, (Range){0});
}

bool lmdb_fsck_check(int file, const PagesHeader *header, Error *error) {
    Walk walk = {.file = file,
                 .header = header,
                 .page_size = header->free_list.page_size,
                 .seen = alloc_zeroed(header->last_page / 8 + 1, 1),
                 .seen_count = HEADER_PAGES};
    bool sound = walk_tree(&walk, TREE_NAMES, header->names) &&
                 walk_tree(&walk, TREE_FREE_LIST, header->free_list);
    free(walk.seen);
    free(walk.overflow.bytes);
    if (!sound)
        return damage_found(error, "page %" PRIu64 " of " DB_DIR_DATA " is malformed", walk.at);
    if (walk.seen_count != header->last_page + 1)
        return damage_found(error, "%" PRIu64 " pages of " DB_DIR_DATA " are lost",
                            header->last_page + 1 - walk.seen_count);
    return true;
}

/* ---- Salvage ---- */

static size_t guess_page_size(int file) {
    PagesHeader header;
    for (size_t size = PAGE_SIZE_MIN; size <= PAGE_SIZE_MAX; size *= 2) {
        if (read_header(file, 1, size, &header))
            return size;
    }
    return read_header(file, 0, 0, &header) ? header.free_list.page_size : PAGE_SIZE_MIN;
}

/* Returns the size of the sound record's node at the start of `rest`, or 0 if there is none. */
static size_t salvage_node(int file, size_t page_size, Bytes rest, Buffer *overflow, Entry *entry) {
    Node node;
    memcpy(&node, rest.bytes, sizeof node);
    if (node.flags > NODE_OVERFLOWS || !node.key_size || node.key_size > SEAL_KEY_MAX ||
        node_size(node, true) > rest.size)
        return 0;
    Sealed record = {{rest.bytes + sizeof node, node.key_size},
                     {rest.bytes + sizeof node + node.key_size, node.size}};
    if (node.flags) {
        if (!read_overflow(file, page_size, record.value.bytes, node, overflow))
            return 0;
        record.value = buffer_bytes(overflow);
    }
    for (Section section = SECTION_FIRST; section < SECTION_COUNT; section++) {
        if (record_codec_open(section, record, entry))
            return node_size(node, true);
    }
    return 0;
}

/* A page's own header may be what is damaged, so every place that could hold a node is tried. */
bool lmdb_fsck_salvage(int file, EntryVisitor *visit, void *context, Error *error) {
    size_t page_size = guess_page_size(file);
    struct stat status;
    if (fstat(file, &status) != 0)
        return db_dir_failure(error, "read " DB_DIR_DATA, errno);
    uint8_t *bytes = alloc_zeroed(page_size, 1);
    Buffer overflow = {0};
    bool going = true;
    for (off_t start = 0; going && start < status.st_size; start += (off_t)page_size) {
        ssize_t size = pread(file, bytes, page_size, start); /* a bad block is passed over */
        for (size_t at = sizeof(Page); going && (ssize_t)(at + sizeof(Node)) < size;) {
            Entry entry;
            Bytes rest = {bytes + at, (size_t)size - at};
            size_t found = salvage_node(file, page_size, rest, &overflow, &entry);
            going = !found || visit(context, &entry, error);
            at += found ? found : 2;
        }
    }
    free(bytes);
    free(overflow.bytes);
    return going;
}

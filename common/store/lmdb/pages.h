/* The pages of LMDB's data file: version 1 of its format on 64-bit machines, as its mdb.c describes
 * it. LMDB follows a damaged page blindly, so checking and salvage must read them on their own. */
#ifndef SPROUTS_STORE_LMDB_PAGES_H
#define SPROUTS_STORE_LMDB_PAGES_H

#include "store/format/record_codec.h"

_Static_assert(sizeof(size_t) == 8 && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "the database needs a 64-bit little-endian machine");

typedef struct {
    uint32_t page_size; /* in the free list's root only */
    uint16_t flags, depth;
    uint64_t branches, leaves, overflows, records, page;
} PagesRoot;

/* The file begins with two of these, a page each, which commits overwrite in turn. */
typedef struct {
    uint64_t page, page_flags;
    uint32_t magic, version;
    uint64_t address, map_size;
    PagesRoot free_list, names;
    uint64_t last_page, commit;
} PagesHeader;

/*   | Page | offsets of the nodes -> lower     free     upper <- nodes | */
typedef struct {
    uint64_t number;
    uint16_t unused, kind, lower, upper; /* an overflow page has its length in the last two */
} Page;

/*   | PageNode | key | value, or the number of the overflow page that has it | */
typedef struct {
    uint32_t size; /* of the value; in a branch, with `flags`, the child's page */
    uint16_t flags, key_size;
} PageNode;

enum { PAGE_BRANCH = 1, PAGE_LEAF = 2, PAGE_OVERFLOW = 4 };
enum { NODE_OVERFLOWS = 1, NODE_TREE = 2 };
enum { PAGE_SIZE_MIN = 4096, PAGE_SIZE_MAX = 32768, HEADER_PAGES = 2 };

static inline size_t pages_node_size(PageNode node, bool leaf) {
    size_t value = node.flags & NODE_OVERFLOWS ? sizeof(uint64_t) : node.size;
    return (sizeof node + node.key_size + (leaf ? value : 0) + 1) & ~(size_t)1;
}

static inline uint64_t pages_overflow_length(Page page) {
    return page.lower | (uint64_t)page.upper << 16;
}

/* False unless all the bytes are read; errno is then 0 if the file ends too soon. */
bool pages_read(int file, void *bytes, size_t size, uint64_t offset);

/* Reads the overflow page `first` into `pages`, from its Page to the end of a value of `size`. */
bool pages_read_overflow(int file, size_t page_size, uint64_t first, size_t size, Buffer *pages);

/* Checks both headers and gives the newer one. */
bool pages_header(int file, PagesHeader *header, Error *error);

/* The size of a page, even if a header is damaged. */
size_t pages_guess_size(int file);

/* Whether a page has that number and kind, and nodes that fill it exactly. If so, gives their
 * count. */
bool pages_is_sound(const uint8_t *page, size_t page_size, uint64_t number, unsigned kind,
                    size_t *count);

/* A node of a sound page, and its key. */
PageNode pages_node(const uint8_t *page, size_t index, Key *key);

/* Whether a value that overflows surely takes one page. A frontier or a history, whose keys are the
 * shortest, may have shrunk within the pages that it had. */
static inline bool pages_takes_one(size_t key_size, size_t value_size, size_t page_size) {
    return key_size > 3 && sizeof(Page) + value_size <= page_size;
}

/* ---- For records that LMDB has found ---- */

/* Whether the size that LMDB gives for a value could be right: a wrong one leads out of the map. */
bool pages_value_fits(StoredRecord record, size_t page_size);

/* Where the map begins, given a key in a sound page of it. */
const uint8_t *pages_map_start(const uint8_t *key, size_t page_size);

/* Whether LMDB may change the pages of a record: it frees a page by the number and the length that
 * the page itself gives. `*checked` is the last leaf that passed, and spares checking it again. */
bool pages_may_change(Bytes map, size_t page_size, StoredRecord record, const uint8_t **checked);

#endif

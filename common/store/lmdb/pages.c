#include "store/lmdb/pages.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "store/lmdb/db_dir.h"
#include "store/lmdb/fault_guard.h"

enum { HEADER_TRIES = 5 };

bool pages_read(int file, void *bytes, size_t size, uint64_t offset) {
    ssize_t part = offset < INT64_MAX / 2;
    for (size_t done = 0; part > 0 && done < size; done += (size_t)part)
        part = pread(file, (uint8_t *)bytes + done, size - done, (off_t)(offset + done));
    if (!part)
        errno = 0;
    return part > 0;
}

bool pages_read_overflow(int file, size_t page_size, uint64_t first, size_t size, Buffer *pages) {
    struct stat status;
    errno = 0;
    if (size > RECORD_VALUE_MAX || first > UINT64_MAX / PAGE_SIZE_MAX ||
        (size > page_size && (fstat(file, &status) != 0 || size > (size_t)status.st_size)))
        return false;
    pages->size = sizeof(Page) + size;
    pages->bytes = alloc_reserve(pages->bytes, &pages->capacity, pages->size, 1);
    return pages_read(file, pages->bytes, pages->size, first * page_size);
}

static bool read_header(int file, uint64_t index, size_t page_size, PagesHeader *header) {
    if (!pages_read(file, header, sizeof *header, index * page_size))
        return false;
    errno = 0;
    uint32_t size = header->free_list.page_size;
    return header->magic == 0xBEEFC0DE && header->version == 1 && header->commit % 2 == index &&
           size >= PAGE_SIZE_MIN && size <= PAGE_SIZE_MAX && !(size & (size - 1)) &&
           (!index || size == page_size) && header->last_page < (uint64_t)1 << 40;
}

bool pages_header(int file, PagesHeader *header, Error *error) {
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
        if (errno)
            return db_dir_failure(error, "read " DB_DIR_DATA, errno);
        clock_sleep(0.001);
    }
    return damage_found(error, DB_DIR_DATA " does not begin with a database's header");
}

size_t pages_guess_size(int file) {
    PagesHeader header;
    for (size_t size = PAGE_SIZE_MIN; size <= PAGE_SIZE_MAX; size *= 2) {
        if (read_header(file, 1, size, &header))
            return size;
    }
    return read_header(file, 0, 0, &header) ? header.free_list.page_size : PAGE_SIZE_MIN;
}

static Page page_at(const uint8_t *bytes) {
    Page page;
    memcpy(&page, bytes, sizeof page);
    return page;
}

static size_t node_offset(const uint8_t *page, size_t index) {
    uint16_t offset;
    memcpy(&offset, page + sizeof(Page) + index * sizeof offset, sizeof offset);
    return offset;
}

PageNode pages_node(const uint8_t *page, size_t index, Key *key) {
    const uint8_t *start = page + node_offset(page, index);
    PageNode node;
    memcpy(&node, start, sizeof node);
    *key = (Key){start + sizeof node, node.key_size};
    return node;
}

bool pages_is_sound(const uint8_t *page, size_t page_size, uint64_t number, unsigned kind,
                    size_t *count) {
    Page head = page_at(page);
    if (head.number != number || head.kind != kind || head.lower <= sizeof head || head.lower % 2 ||
        head.lower > head.upper || head.upper > page_size)
        return false;
    *count = (head.lower - sizeof head) / sizeof(uint16_t);
    size_t used = head.upper;
    for (size_t i = 0; i < *count; i++) {
        size_t offset = node_offset(page, i);
        if (offset < head.upper || offset % 2 || offset + sizeof(PageNode) > page_size)
            return false;
        Key key;
        PageNode node = pages_node(page, i, &key);
        size_t size = pages_node_size(node, kind == PAGE_LEAF);
        if (offset + size > page_size || (kind == PAGE_LEAF && node.flags > NODE_TREE))
            return false;
        used += size;
    }
    return used == page_size;
}

static bool overflows(StoredRecord record) {
    return record.value.bytes != record.key.bytes + record.key.size;
}

bool pages_value_fits(StoredRecord record, size_t page_size) {
    if (!overflows(record))
        return record.value.size < page_size;
    Page page = page_at(record.value.bytes - sizeof page);
    return (page.kind & PAGE_OVERFLOW) &&
           sizeof page + record.value.size <= pages_overflow_length(page) * page_size;
}

const uint8_t *pages_map_start(const uint8_t *key, size_t page_size) {
    const uint8_t *start = key - (uintptr_t)key % page_size;
    return start - page_at(start).number * page_size;
}

/* A key out of order would mislead searches, and those of other pages once it is split off. */
static bool is_in_order(const uint8_t *leaf, size_t count) {
    Key before;
    pages_node(leaf, 0, &before);
    for (size_t i = 1; i < count; i++) {
        Key key;
        pages_node(leaf, i, &key);
        if (key_compare(before, key) >= 0)
            return false;
        before = key;
    }
    return true;
}

/* What lies outside the map is the transaction's own copy of a page. */
bool pages_may_change(Bytes map, size_t page_size, StoredRecord record, const uint8_t **checked) {
    size_t offset = (uintptr_t)record.value.bytes - (uintptr_t)map.bytes;
    if (overflows(record) && offset < map.size) {
        Page page = page_at(record.value.bytes - sizeof page);
        if (page.number != offset / page_size || page.kind != PAGE_OVERFLOW ||
            (pages_takes_one(record.key.size, record.value.size, page_size) &&
             pages_overflow_length(page) != 1))
            return false;
    }
    offset = (uintptr_t)record.key.bytes - (uintptr_t)map.bytes;
    const uint8_t *leaf = record.key.bytes - offset % page_size;
    size_t count;
    if (offset >= map.size || leaf == *checked)
        return true;
    *checked = leaf;
    return pages_is_sound(leaf, page_size, offset / page_size, PAGE_LEAF, &count) &&
           is_in_order(leaf, count);
}

#include "store/lmdb/salvage.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "store/lmdb/db_dir.h"
#include "store/lmdb/pages.h"

typedef struct {
    int file;
    size_t page_size;
    Table first;
    Buffer overflow;
} Salvage;

/* The table of the sound record whose node begins `rest`, or TABLE_COUNT if there is none. */
static Table open_node(Salvage *salvage, Bytes rest, Entry *entry) {
    PageNode node;
    memcpy(&node, rest.bytes, sizeof node);
    if (node.flags > NODE_OVERFLOWS || !node.key_size || node.key_size > RECORD_KEY_MAX ||
        pages_node_size(node, true) > rest.size)
        return TABLE_COUNT;
    StoredRecord record = {{rest.bytes + sizeof node, node.key_size},
                           {rest.bytes + sizeof node + node.key_size, node.size}};
    if (node.flags) {
        uint64_t page;
        memcpy(&page, record.value.bytes, sizeof page);
        if (!pages_read_overflow(salvage->file, salvage->page_size, page, node.size,
                                 &salvage->overflow))
            return TABLE_COUNT;
        record.value.bytes = salvage->overflow.bytes + sizeof(Page);
    }
    Table table = salvage->first;
    while (table < TABLE_COUNT && !record_codec_open(table, record, entry))
        table = table_next(table);
    return table;
}

/* A page's own header may be what is damaged, so every place that could hold a node is tried. That
 * includes those within a sound node: a stale one in the free space may overlap a live one. */
bool salvage_each(int file, Table first, SalvageVisitor *visit, void *context, Error *error) {
    Salvage salvage = {.file = file, .page_size = pages_guess_size(file), .first = first};
    struct stat status;
    if (fstat(file, &status) != 0)
        return db_dir_failure(error, "read " DB_DIR_DATA, errno);
    uint8_t page[PAGE_SIZE_MAX];
    bool going = true;
    for (off_t start = 0; going && start < status.st_size; start += (off_t)salvage.page_size) {
        ssize_t size = pread(file, page, salvage.page_size, start); /* a bad block is passed over */
        for (size_t at = sizeof(Page); going && (ssize_t)(at + sizeof(PageNode)) < size; at += 2) {
            Entry entry = {0};
            Table table = open_node(&salvage, (Bytes){page + at, (size_t)size - at}, &entry);
            going = table == TABLE_COUNT || visit(context, table, entry, error);
        }
    }
    free(salvage.overflow.bytes);
    return going;
}

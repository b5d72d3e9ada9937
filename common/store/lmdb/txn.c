#include "store/lmdb/txn.h"

#include <errno.h>
#include <lmdb.h>
#include <stdlib.h>

#include "store/lmdb/fault_guard.h"
#include "store/lmdb/pages.h"

/* LMDB keeps each page that a transaction changes in memory, and a put may also split its page and
 * change the branch above. */
enum { CHANGED_BYTES_MAX = STORE_COMMIT_MEMORY / 2 };

static MDB_val lmdb_value(const uint8_t *bytes, size_t size) {
    return (MDB_val){size, (void *)bytes};
}

bool lmdb_succeeded(int code, Error *error) {
    switch (code) {
    case MDB_SUCCESS:
        return true;
    case MDB_NOTFOUND:
    case MDB_KEYEXIST:
    case MDB_PAGE_NOTFOUND:
    case MDB_CORRUPTED:
    case MDB_INVALID:
    case MDB_CURSOR_FULL:
    case MDB_PAGE_FULL:
    case MDB_INCOMPATIBLE:
    case MDB_BAD_TXN:
    case MDB_BAD_VALSIZE:
    case MDB_BAD_DBI:
        return damage_found(error, "LMDB reports \"%s\"", mdb_strerror(code));
    case EIO: /* also LMDB's word for a write that was cut short */
    case ENOSPC:
    case EDQUOT:
    case EFBIG:
        return error_set(error, STATUS_FAILURE,
                         "cannot write, as the disk or quota is full or the disk has failed (%s); "
                         "the last commit is intact",
                         mdb_strerror(code));
    case ENOMEM:
        return error_set(error, STATUS_FAILURE,
                         "out of memory or address space: the whole file is mapped, so "
                         "`ulimit -v` must leave room for it");
    case EAGAIN:
        return error_set(error, STATUS_FAILURE,
                         "cannot start a thread: a limit on memory or processes is reached");
    default:
        return error_set(error, STATUS_FAILURE, "%s", mdb_strerror(code));
    }
}

bool txn_succeeded(Txn *txn, int code, Error *error) {
    if (code)
        txn->code = code;
    return lmdb_succeeded(code, error);
}

static bool broken(Table table, Error *error) {
    return damage_found(error, "a record in %s is changed or missing", table_name(table));
}

static int open_cursor(Txn *txn, Table table) {
    /* This reads the table's root, so that a fault there cannot leak a half-made cursor. */
    MDB_stat unused;
    int code = mdb_stat(txn->transaction, txn->handles[table], &unused);
    return code ? code
                : mdb_cursor_open(txn->transaction, txn->handles[table], &txn->cursors[table]);
}

/* Moves the table's cursor. Past either end, the record has an empty key. A writer comes to each
 * leaf this way before it changes it. */
static bool move(Txn *txn, Table table, MDB_cursor_op where, StoredRecord *record, Error *error) {
    int code = txn->cursors[table] ? 0 : open_cursor(txn, table);
    MDB_val key = lmdb_value(record->key.bytes, record->key.size);
    MDB_val value = {0};
    if (!code)
        code = mdb_cursor_get(txn->cursors[table], &key, &value, where);
    *record = (StoredRecord){0};
    if (code)
        return code == MDB_NOTFOUND || txn_succeeded(txn, code, error);
    *record = (StoredRecord){{key.mv_data, key.mv_size}, {value.mv_data, value.mv_size}};
    return (key.mv_size && pages_value_fits(*record, txn->page_size) &&
            (!txn->writes || !txn->map.bytes ||
             pages_may_change(txn->map, txn->page_size, *record, &txn->checked_leaf))) ||
           broken(table, error);
}

/* Writes `txn->value`. */
static bool write_record(Txn *txn, Table table, Key stored, unsigned flags, Error *error) {
    MDB_val key = lmdb_value(stored.bytes, stored.size);
    MDB_val value = {.mv_size = txn->value.size};
    int code = mdb_cursor_put(txn->cursors[table], &key, &value, flags | MDB_RESERVE);
    if (!txn_succeeded(txn, code, error))
        return false;
    memcpy(value.mv_data, txn->value.bytes, txn->value.size);
    uintptr_t page = (uintptr_t)value.mv_data / txn->page_size;
    txn->pages += (page != txn->last_page) + txn->value.size / txn->page_size;
    txn->last_page = page;
    return true;
}

bool txn_load_manifest(Txn *txn, Error *error) {
    StoredRecord record = {0};
    Entry entry;
    if (!move(txn, TABLE_MANIFEST, MDB_FIRST, &record, error))
        return false;
    if (!record_codec_open(TABLE_MANIFEST, record, &entry))
        return broken(TABLE_MANIFEST, error);
    txn->map.bytes = pages_map_start(record.key.bytes, txn->page_size);
    return manifest_read(entry.payload, &txn->manifest, error);
}

bool txn_save_manifest(Txn *txn, Error *error) {
    Entry entry = manifest_entry(&txn->manifest);
    StoredRecord record = {0};
    record_codec_value(TABLE_MANIFEST, &entry, entry.key, LINK_FIRST, &txn->value);
    return move(txn, TABLE_MANIFEST, MDB_FIRST, &record, error) &&
           write_record(txn, TABLE_MANIFEST, entry.key, 0, error);
}

void txn_release(Txn *txn) {
    for (Table table = TABLE_CLAIMS; table < TABLE_COUNT; table++) {
        if (txn->cursors[table])
            mdb_cursor_close(txn->cursors[table]);
        txn->cursors[table] = NULL;
    }
    free(txn->value.bytes);
    txn->value = (Buffer){0};
}

/* Whether the record before the place is the one that the record after it links to. */
static bool check_gap(Txn *txn, Table table, const Place *place, Error *error) {
    StoredRecord before = {0};
    if (!move(txn, table, place->next.key.size ? MDB_PREV : MDB_LAST, &before, error))
        return false;
    Entry entry;
    bool linked = before.key.size ? record_codec_open(table, before, &entry) &&
                                        key_compare(before.key, place->stored) < 0 &&
                                        record_codec_link_to(before.key) == place->link
                                  : place->link == LINK_FIRST;
    return linked || broken(table, error);
}

bool txn_find(Txn *txn, Section section, Key key, Place *place, Error *error) {
    Table table = manifest_table(&txn->manifest, section);
    place->found = false;
    place->entry = (Entry){.section = section, .key = key};
    place->stored = record_codec_key(key, place->room);
    place->link = txn->manifest.last_links[table];
    place->next = (StoredRecord){.key = place->stored};
    if (!move(txn, table, MDB_SET_RANGE, &place->next, error))
        return false;
    if (!place->next.key.size)
        return check_gap(txn, table, place, error);

    Entry entry;
    if (!record_codec_open(table, place->next, &entry))
        return broken(table, error);
    place->link = record_codec_link(place->next.value);
    int order = key_compare(place->stored, place->next.key);
    if (order < 0)
        return check_gap(txn, table, place, error);
    if (order > 0 || !key_equal(entry.key, key))
        return broken(table, error);
    place->found = true;
    place->entry.payload = entry.payload;
    return true;
}

/* Gives `link` to the record `next`, or to the manifest if the table ends there. */
static bool relink(Txn *txn, Table table, StoredRecord next, Link link, Error *error) {
    if (!next.key.size) {
        txn->manifest.last_links[table] = link;
        return true;
    }
    uint8_t key[RECORD_KEY_MAX];
    memcpy(key, next.key.bytes, next.key.size);
    buffer_set(&txn->value, next.value.bytes, next.value.size);
    record_codec_relink(&txn->value, link);
    return write_record(txn, table, (Key){key, next.key.size}, 0, error);
}

bool txn_put(Txn *txn, Place *place, Bytes payload, Error *error) {
    Table table = manifest_table(&txn->manifest, place->entry.section);
    txn->manifest.counts[table] += !place->found;
    if (!place->found &&
        !relink(txn, table, place->next, record_codec_link_to(place->stored), error))
        return false;
    Entry entry = {place->entry.section, place->entry.key, payload};
    record_codec_value(table, &entry, place->stored, place->link, &txn->value);
    /* Appending fills each page instead of splitting it in half. */
    return write_record(txn, table, place->stored, place->next.key.size ? 0 : MDB_APPEND, error);
}

bool txn_set(Txn *txn, Section section, Key key, Bytes payload, Error *error) {
    Place place;
    return txn_find(txn, section, key, &place, error) && txn_put(txn, &place, payload, error);
}

bool txn_delete(Txn *txn, Section section, Key key, Error *error) {
    Table table = manifest_table(&txn->manifest, section);
    Place place;
    if (!txn_find(txn, section, key, &place, error))
        return false;
    txn->manifest.counts[table]--;
    StoredRecord next = {.key = place.stored};
    Entry entry;
    return (place.found || broken(table, error)) &&
           txn_succeeded(txn, mdb_cursor_del(txn->cursors[table], 0), error) &&
           move(txn, table, MDB_SET_RANGE, &next, error) &&
           (!next.key.size || record_codec_open(table, next, &entry) || broken(table, error)) &&
           relink(txn, table, next, place.link, error);
}

bool txn_is_full(const Txn *txn) {
    return txn->pages * txn->page_size >= CHANGED_BYTES_MAX;
}

bool txn_scan(Txn *txn, Section section, Scan scan, Error *error) {
    Table table = manifest_table(&txn->manifest, section);
    StoredRecord record = {0};
    Link link = LINK_FIRST;
    Place place;
    if (scan.from.size) {
        if (!txn_find(txn, section, scan.from, &place, error))
            return false;
        link = place.link;
        record.key = place.stored;
    }
    Key before = {0};
    Entry entry = {.section = section};
    bool going = move(txn, table, scan.from.size ? MDB_SET_RANGE : MDB_FIRST, &record, error);
    while (going && record.key.size) {
        if (scan.enough && *scan.enough)
            return true;
        if (!record_codec_open(table, record, &entry) || record_codec_link(record.value) != link ||
            (before.size && key_compare(before, record.key) >= 0))
            return broken(table, error);
        before = record.key;
        link = record_codec_link_to(before);
        going =
            scan.visit(scan.context, &entry, error) && move(txn, table, MDB_NEXT, &record, error);
    }
    return going && (link == txn->manifest.last_links[table] || broken(table, error));
}

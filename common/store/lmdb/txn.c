#include "store/lmdb/txn.h"

#include <errno.h>
#include <inttypes.h>
#include <lmdb.h>
#include <stdlib.h>

#include "store/lmdb/fault_guard.h"
#include "store/lmdb/lmdb_fsck.h"

/* LMDB keeps each page that a transaction changes in memory, and a put may also split its page and
 * change the branch above. */
enum { CHANGED_BYTES_MAX = STORE_COMMIT_MEMORY / 2 };

static MDB_val lmdb_value(const uint8_t *bytes, size_t size) {
    return (MDB_val){size, (void *)bytes};
}

bool txn_succeeded(Txn *txn, int code, Error *error) {
    if (!code)
        return true;
    txn->code = code;
    switch (code) {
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

static bool broken(Section section, Error *error) {
    return damage_found(error, "a record in %s is changed or missing", section_name(section));
}

static int open_cursor(Txn *txn, Section section) {
    /* This reads the section's root, so that a fault there cannot leak a half-made cursor. */
    MDB_stat unused;
    int code = mdb_stat(txn->transaction, txn->handles[section], &unused);
    return code ? code
                : mdb_cursor_open(txn->transaction, txn->handles[section], &txn->cursors[section]);
}

/* Moves the section's cursor. Past either end, the record has an empty key. */
static bool move(Txn *txn, Section section, MDB_cursor_op where, Sealed *record, Error *error) {
    int code = txn->cursors[section] ? 0 : open_cursor(txn, section);
    MDB_val key = lmdb_value(record->key.bytes, record->key.size);
    MDB_val value = {0};
    if (!code)
        code = mdb_cursor_get(txn->cursors[section], &key, &value, where);
    *record = (Sealed){0};
    if (code)
        return code == MDB_NOTFOUND || txn_succeeded(txn, code, error);
    *record = (Sealed){{key.mv_data, key.mv_size}, {value.mv_data, value.mv_size}};
    return (key.mv_size && lmdb_fsck_value_fits(*record, txn->page_size)) || broken(section, error);
}

/* Writes the view's `value`. */
static bool write_record(Txn *txn, Section section, Key stored, unsigned flags, Error *error) {
    MDB_val key = lmdb_value(stored.bytes, stored.size);
    MDB_val value = {.mv_size = txn->value.size};
    int code = mdb_cursor_put(txn->cursors[section], &key, &value, flags | MDB_RESERVE);
    if (!txn_succeeded(txn, code, error))
        return false;
    memcpy(value.mv_data, txn->value.bytes, txn->value.size);
    uintptr_t page = (uintptr_t)value.mv_data / txn->page_size;
    txn->pages += (page != txn->last_page) + txn->value.size / txn->page_size;
    txn->last_page = page;
    return true;
}

bool txn_load_manifest(Txn *txn, Error *error) {
    Sealed record = {0};
    Entry entry;
    if (!move(txn, SECTION_MANIFEST, MDB_FIRST, &record, error))
        return false;
    if (!record_codec_open(SECTION_MANIFEST, record, &entry))
        return broken(SECTION_MANIFEST, error);
    txn->manifest_key = (void *)record.key.bytes;
    return manifest_read(entry.payload, &txn->manifest, error);
}

bool txn_save_manifest(Txn *txn, Error *error) {
    Entry entry = manifest_entry(&txn->manifest);
    Sealed record = {0};
    record_codec_value(&entry, entry.key, LINK_FIRST, &txn->value);
    return move(txn, SECTION_MANIFEST, MDB_FIRST, &record, error) &&
           write_record(txn, SECTION_MANIFEST, entry.key, 0, error);
}

void txn_release(Txn *txn) {
    for (Section section = SECTION_FIRST; section < SECTION_COUNT; section++) {
        if (txn->cursors[section])
            mdb_cursor_close(txn->cursors[section]);
        txn->cursors[section] = NULL;
    }
    free(txn->value.bytes);
    txn->value = (Buffer){0};
}

/* Whether the record before the place is the one that the record after it links to. */
static bool check_gap(Txn *txn, Section section, const Place *place, Error *error) {
    Sealed before = {0};
    if (!move(txn, section, place->next.key.size ? MDB_PREV : MDB_LAST, &before, error))
        return false;
    Entry entry;
    bool linked = before.key.size ? record_codec_open(section, before, &entry) &&
                                        key_compare(before.key, place->stored) < 0 &&
                                        record_codec_link_to(before.key) == place->link
                                  : place->link == LINK_FIRST;
    return linked || broken(section, error);
}

bool txn_find(Txn *txn, Section section, Key key, Place *place, Error *error) {
    place->found = false;
    place->entry = (Entry){.section = section, .key = key};
    place->stored = record_codec_key(key, place->room);
    place->link = txn->manifest.last_links[section];
    place->next = (Sealed){.key = place->stored};
    if (!move(txn, section, MDB_SET_RANGE, &place->next, error))
        return false;
    if (!place->next.key.size)
        return check_gap(txn, section, place, error);

    Entry entry;
    if (!record_codec_open(section, place->next, &entry))
        return broken(section, error);
    place->link = record_codec_link(place->next.value);
    int order = key_compare(place->stored, place->next.key);
    if (order < 0)
        return check_gap(txn, section, place, error);
    if (order > 0 || !key_equal(entry.key, key))
        return broken(section, error);
    place->found = true;
    place->entry.payload = entry.payload;
    return true;
}

bool txn_put(Txn *txn, Place *place, Bytes payload, Error *error) {
    Section section = place->entry.section;
    unsigned flags = 0;
    if (!place->found) {
        Link link = record_codec_link_to(place->stored);
        txn->manifest.counts[section]++;
        if (place->next.key.size) {
            uint8_t next[SEAL_KEY_MAX];
            memcpy(next, place->next.key.bytes, place->next.key.size);
            buffer_set(&txn->value, place->next.value.bytes, place->next.value.size);
            record_codec_relink(&txn->value, link);
            if (!write_record(txn, section, (Key){next, place->next.key.size}, 0, error))
                return false;
        } else {
            txn->manifest.last_links[section] = link;
            flags = MDB_APPEND; /* fills each page instead of splitting it in half */
        }
    }
    Entry entry = {section, place->entry.key, payload};
    record_codec_value(&entry, place->stored, place->link, &txn->value);
    return write_record(txn, section, place->stored, flags, error);
}

bool txn_is_full(const Txn *txn) {
    return txn->pages * txn->page_size >= CHANGED_BYTES_MAX;
}

bool txn_scan(Txn *txn, Section section, Scan scan, Error *error) {
    Sealed record = {0};
    Link link = LINK_FIRST;
    Place place;
    if (scan.from.size) {
        if (!txn_find(txn, section, scan.from, &place, error))
            return false;
        link = place.link;
        record.key = place.stored;
    }
    Key before = {0};
    bool going = move(txn, section, scan.from.size ? MDB_SET_RANGE : MDB_FIRST, &record, error);
    while (going && record.key.size) {
        if (scan.enough && *scan.enough)
            return true;
        Entry entry;
        if (!record_codec_open(section, record, &entry) ||
            record_codec_link(record.value) != link ||
            (before.size && key_compare(before, record.key) >= 0))
            return broken(section, error);
        before = record.key;
        link = record_codec_link_to(before);
        FaultGuard *guard = fault_guard_suspend();
        going = scan.visit(scan.context, &entry, error);
        fault_guard_resume(guard);
        going = going && move(txn, section, MDB_NEXT, &record, error);
    }
    return going && (link == txn->manifest.last_links[section] || broken(section, error));
}

/* Counts the records that are changed, or else missing. */
static bool count_damage(Txn *txn, Section section, uint64_t *damaged, Error *error) {
    uint64_t expected = txn->manifest.counts[section];
    uint64_t seen = 0;
    Link link = LINK_FIRST;
    bool trusted = true; /* whether `link` comes from a sound record */
    Sealed record = {0};
    *damaged = 0;
    bool going = move(txn, section, MDB_FIRST, &record, error);
    for (; going && record.key.size && seen <= expected; seen++) {
        Entry entry;
        bool sound = record_codec_open(section, record, &entry);
        *damaged += !sound || (trusted && record_codec_link(record.value) != link);
        trusted = sound;
        link = sound ? record_codec_link_to(record.key) : link;
        going = move(txn, section, MDB_NEXT, &record, error);
    }
    if (!*damaged && (seen != expected || link != txn->manifest.last_links[section]))
        *damaged = seen < expected ? expected - seen : 1;
    return going;
}

bool txn_check(Txn *txn, Error *error) {
    uint64_t total = 0;
    Section first = SECTION_MANIFEST;
    for (Section section = SECTION_FIRST; section < SECTION_MANIFEST; section++) {
        uint64_t damaged;
        if (!count_damage(txn, section, &damaged, error))
            return false;
        if (damaged && !total)
            first = section;
        total += damaged;
    }
    return !total || damage_found(error, "%" PRIu64 " %s changed or missing, %s %s", total,
                                  total == 1 ? "record is" : "records are",
                                  total == 1 ? "in" : "the first in", section_name(first));
}

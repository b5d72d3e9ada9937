#include "cluster/mail.h"

#include <assert.h>
#include <stdlib.h>

#include "base/alloc.h"

/* A bundle is sent without waiting for the flush once it has this size, so no message is larger
 * than this and one record. */
enum { BUNDLE_SIZE = 60 << 10 };

#define BELL_WAIT 0.05
#define POLL_WAIT_MIN 0.0001
#define POLL_WAIT_MAX 0.005

typedef struct {
    uint32_t kind : 8, size : 24;
    uint32_t worker;
} RecordHead;

struct Mail {
    Transport *transport;
    Host *host;
    unsigned rank, ranks;
    unsigned *relay_of, *relays; /* on the master */
    size_t relay_count;
    Packer *bundles;   /* by rank */
    unsigned *pending; /* the ranks whose bundles may hold something */
    size_t pending_count, pending_capacity;
    Unpacker message; /* what is left of the one being read */
    unsigned sender;
    bool relayed; /* since the last flush */
    unsigned quits_relayed;
    uint64_t bytes;
};

Mail *mail_create(Transport *transport, Host *host) {
    Mail *mail = alloc_zeroed(1, sizeof *mail);
    mail->transport = transport;
    mail->host = host;
    mail->rank = transport_rank(transport, GROUP_ALL);
    mail->ranks = transport_size(transport, GROUP_ALL);
    mail->bundles = alloc_zeroed(mail->ranks, sizeof *mail->bundles);
    unsigned relay = host_relay(host);
    mail->relay_of = transport_gather(transport, GROUP_ALL, &relay, sizeof relay);
    if (mail->relay_of) {
        mail->relays = alloc_zeroed(mail->ranks, sizeof *mail->relays);
        for (unsigned rank = 1; rank < mail->ranks; rank++) {
            if (mail->relay_of[rank] == rank)
                mail->relays[mail->relay_count++] = rank;
        }
    }
    return mail;
}

void mail_destroy(Mail *mail) {
    for (unsigned rank = 0; rank < mail->ranks; rank++)
        free(mail->bundles[rank].bytes);
    free(mail->bundles);
    free(mail->pending);
    free(mail->relay_of);
    free(mail->relays);
    free(mail);
}

unsigned mail_ranks(const Mail *mail) {
    return mail->ranks;
}

unsigned mail_relay_of(const Mail *mail, unsigned worker) {
    return mail->relay_of[worker];
}

const unsigned *mail_relays(const Mail *mail, size_t *count) {
    *count = mail->relay_count;
    return mail->relays;
}

static bool is_remote_relay(const Mail *mail) {
    return mail->rank && host_relay(mail->host) == mail->rank;
}

static unsigned first_hop(const Mail *mail, unsigned worker) {
    if (mail->rank == 0)
        return mail->relay_of[worker] ? mail->relay_of[worker] : worker;
    return is_remote_relay(mail) ? 0 : host_relay(mail->host);
}

static void send_bundle(Mail *mail, unsigned rank) {
    if (!mail->bundles[rank].size)
        return;
    mail->bytes += mail->bundles[rank].size;
    transport_send(mail->transport, rank, &mail->bundles[rank]);
    host_ring(mail->host, rank);
}

static void bundle(Mail *mail, unsigned rank, RecordKind kind, unsigned worker, const void *body,
                   size_t size) {
    assert(size <= RECORD_SIZE_MAX);
    RecordHead head = {.kind = (uint8_t)kind, .size = size & 0xFFFFFF, .worker = worker};
    Packer *packer = &mail->bundles[rank];
    if (!packer->size) {
        mail->pending = alloc_reserve(mail->pending, &mail->pending_capacity,
                                      mail->pending_count + 1, sizeof *mail->pending);
        mail->pending[mail->pending_count++] = rank;
    }
    wire_put(packer, &head, sizeof head);
    wire_put(packer, body, size);
    if (packer->size >= BUNDLE_SIZE)
        send_bundle(mail, rank);
}

void mail_send(Mail *mail, RecordKind kind, unsigned worker, const void *body, size_t size) {
    bundle(mail, first_hop(mail, worker), kind, worker, body, size);
}

void mail_flush(Mail *mail) {
    for (size_t i = 0; i < mail->pending_count; i++)
        send_bundle(mail, mail->pending[i]);
    mail->pending_count = 0;
}

static bool next_record(Mail *mail, Record *record) {
    if (!mail->message.size) {
        if (!transport_receive(mail->transport, &mail->sender, &mail->message))
            return false;
        mail->bytes += mail->message.size;
    }
    RecordHead head;
    wire_get(&mail->message, &head, sizeof head);
    *record = (Record){head.kind, head.worker, wire_get_part(&mail->message, head.size)};
    return true;
}

bool mail_next(Mail *mail, Record *record) {
    while (next_record(mail, record)) {
        if (mail->rank == 0 || record->worker == mail->rank)
            return true;
        bundle(mail, mail->sender ? 0 : record->worker, record->kind, record->worker,
               record->body.bytes, record->body.size);
        mail->quits_relayed += mail->sender && record->kind == RECORD_QUIT;
        mail->relayed = true;
    }
    if (mail->relayed)
        mail_flush(mail);
    mail->relayed = false;
    return false;
}

void mail_wait(Mail *mail, double quiet) {
    mail_flush(mail);
    double seconds = BELL_WAIT;
    /* Another host cannot ring, and MPI moves a long message only while both ends call it. */
    if (mail->relay_count || is_remote_relay(mail) || transport_busy(mail->transport)) {
        seconds = quiet / 8 > POLL_WAIT_MIN ? quiet / 8 : POLL_WAIT_MIN;
        seconds = seconds < POLL_WAIT_MAX ? seconds : POLL_WAIT_MAX;
    }
    host_wait(mail->host, seconds);
}

bool mail_done(Mail *mail) {
    mail_flush(mail);
    return (mail->rank == 0 || mail->quits_relayed == host_followers(mail->host)) &&
           !transport_busy(mail->transport);
}

size_t mail_backlog(const Mail *mail, unsigned worker) {
    return transport_backlog(mail->transport, first_hop(mail, worker));
}

uint64_t mail_bytes(const Mail *mail) {
    return mail->bytes;
}

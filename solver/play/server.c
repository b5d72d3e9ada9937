#include "play/server.h"

#include <arpa/inet.h>
#include <errno.h>
#include <microhttpd.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "play/api.h"
#include "play/page.h"
#include "play/peer.h"

enum {
    BODY_MAX = 256 << 10, /* the longest game takes half of this */
    CONNECTIONS_MAX = 64,
    IDLE_SECONDS = 30,
    STACK_BYTES = 16 << 20, /* the search recurses */
    HTTP_TOO_LARGE = 413,   /* these two have changed their names in libmicrohttpd */
    HTTP_UNPROCESSABLE = 422,
};

struct Server {
    struct MHD_Daemon *daemon;
    uint16_t port;
    Computer *computer;
    double seconds;
};

typedef struct MHD_Connection Connection;

/* A request's body, as far as it has come. */
typedef struct {
    size_t size;
    char text[BODY_MAX];
} Body;

static enum MHD_Result reply(Connection *connection, unsigned status, const char *type,
                             const char *text) {
    struct MHD_Response *response =
        MHD_create_response_from_buffer(strlen(text), (void *)text, MHD_RESPMEM_MUST_COPY);
    if (!response)
        return MHD_NO;
    MHD_add_response_header(response, "Content-Type", type);
    MHD_add_response_header(response, "Content-Security-Policy",
                            "default-src 'self'; base-uri 'none'; frame-ancestors 'none'");
    MHD_add_response_header(response, "X-Content-Type-Options", "nosniff");
    MHD_add_response_header(response, "Cache-Control", "no-store");
    enum MHD_Result result = MHD_queue_response(connection, status, response);
    MHD_destroy_response(response);
    return result;
}

/* Takes over `json`. */
static enum MHD_Result reply_json(Connection *connection, unsigned status, json_t *json) {
    char *text = json_dumps(json, JSON_COMPACT);
    enum MHD_Result result = text ? reply(connection, status, "application/json", text) : MHD_NO;
    free(text);
    json_decref(json);
    return result;
}

static enum MHD_Result refuse(Connection *connection, unsigned status, const char *reason) {
    return reply_json(connection, status, json_pack("{s:s}", "error", reason));
}

static enum MHD_Result reply_error(Connection *connection, Error *error) {
    /* A message that quotes input may cut a character in two, and JSON must be valid UTF-8. */
    json_t *message = json_string(error->message);
    for (char *c = error->message; !message && *c; c++)
        if (*c & 0x80)
            *c = '?';
    json_t *json = json_pack("{s:o}", "error", message ? message : json_string(error->message));
    if (error->column)
        json_object_set_new(json, "column", json_integer((json_int_t)error->column));
    unsigned status = error->status == STATUS_NEGATIVE  ? HTTP_UNPROCESSABLE
                      : error->status == STATUS_USAGE   ? MHD_HTTP_BAD_REQUEST
                      : error->status == STATUS_STOPPED ? MHD_HTTP_SERVICE_UNAVAILABLE
                                                        : MHD_HTTP_INTERNAL_SERVER_ERROR;
    return reply_json(connection, status, json);
}

static const char *header(Connection *connection, const char *name) {
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

/* Another site can point its own name at 127.0.0.1, but cannot use one of these. Any port will
 * do, as an ssh tunnel may change it. */
static bool is_local_host(const char *host) {
    size_t length = strlen("localhost");
    if (strncmp(host, "127.0.0.1", length) != 0 && strncasecmp(host, "localhost", length) != 0)
        return false;
    const char *port = host + length;
    return !*port || (*port == ':' && strspn(port + 1, "0123456789") == strlen(port + 1));
}

static bool is_from_own_page(Connection *connection) {
    const char *host = header(connection, "Host");
    const char *origin = header(connection, "Origin");
    size_t scheme = strlen("http://");
    return host && is_local_host(host) &&
           (!origin ||
            (strncmp(origin, "http://", scheme) == 0 && strcasecmp(origin + scheme, host) == 0));
}

static int socket_of(Connection *connection) {
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
}

/* The page drops a request whose answer it no longer needs, such as after an undo. */
static bool has_hung_up(void *connection) {
    return poll(&(struct pollfd){.fd = socket_of(connection), .events = POLLRDHUP}, 1, 0) > 0;
}

static enum MHD_Result answer(const Server *server, Connection *connection, ApiHandler *handler,
                              const Body *body) {
    json_error_t syntax;
    Question question = {
        .body = json_loadb(body->text, body->size, 0, &syntax),
        .computer = server->computer,
        .limit = {clock_now() + server->seconds, has_hung_up, connection},
    };
    Error error = {0};
    json_t *json = NULL;
    if (question.body)
        json = handler(&question, &error);
    else
        error_set(&error, STATUS_USAGE, "the request is not JSON: %s", syntax.text);
    json_decref(question.body);
    return json ? reply_json(connection, MHD_HTTP_OK, json) : reply_error(connection, &error);
}

/* Answers from the headers alone, or else makes room for the body. */
static enum MHD_Result begin(Connection *connection, const char *path, const char *method,
                             void **state) {
    if (!peer_is_same_user(socket_of(connection)))
        return refuse(connection, MHD_HTTP_FORBIDDEN,
                      "this board serves only the user who started it");
    if (!is_from_own_page(connection))
        return refuse(connection, MHD_HTTP_FORBIDDEN, "the Host or Origin is foreign");
    PageFile file = page_find(path);
    if (!file.text && !api_find(path))
        return refuse(connection, MHD_HTTP_NOT_FOUND, "there is no such page");
    if (file.text && (strcmp(method, "GET") == 0 || strcmp(method, "HEAD") == 0))
        return reply(connection, MHD_HTTP_OK, file.type, file.text);
    if (file.text || strcmp(method, "POST") != 0)
        return refuse(connection, MHD_HTTP_METHOD_NOT_ALLOWED, file.text ? "use GET" : "use POST");
    const char *length = header(connection, "Content-Length");
    if (length && strtoull(length, NULL, 10) > BODY_MAX)
        return refuse(connection, HTTP_TOO_LARGE, "the request is larger than 256 KiB");
    *state = alloc_zeroed(1, sizeof(Body));
    return MHD_YES;
}

/* Called for the headers, for each piece of the body, and once more at its end. */
static enum MHD_Result handle(void *server, Connection *connection, const char *path,
                              const char *method, const char *version, const char *piece,
                              size_t *size, void **state) {
    (void)version;
    Body *body = *state;
    if (!body)
        return begin(connection, path, method, state);
    if (!*size)
        return answer(server, connection, api_find(path), body);
    /* A chunked body has no stated length, and no reply can be sent in the middle of it. */
    if (*size > BODY_MAX - body->size)
        return MHD_NO;
    memcpy(body->text + body->size, piece, *size);
    body->size += *size;
    *size = 0;
    return MHD_YES;
}

static void finish(void *server, Connection *connection, void **state,
                   enum MHD_RequestTerminationCode why) {
    (void)server, (void)connection, (void)why;
    free(*state);
    *state = NULL;
}

/* Returns the socket and sets the port that it got, or returns -1. */
static int listen_on(uint16_t *port, Error *error) {
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(*port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (fd < 0 || setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) ||
        bind(fd, (struct sockaddr *)&address, size) || listen(fd, CONNECTIONS_MAX) ||
        getsockname(fd, (struct sockaddr *)&address, &size)) {
        error_set(error, STATUS_FAILURE, "cannot listen on port %u: %s; --port 0 picks a free one",
                  *port, strerror(errno));
        if (fd >= 0)
            close(fd);
        return -1;
    }
    *port = ntohs(address.sin_port);
    return fd;
}

Server *server_start(uint16_t port, Computer *computer, double seconds, Error *error) {
    int fd = listen_on(&port, error);
    if (fd < 0)
        return NULL;
    json_object_seed(0); /* before there are threads */
    Server *server = alloc_zeroed(1, sizeof *server);
    *server = (Server){.port = port, .computer = computer, .seconds = seconds};
    server->daemon = MHD_start_daemon(
        MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC, 0, NULL, NULL,
        handle, server, MHD_OPTION_LISTEN_SOCKET, fd, MHD_OPTION_NOTIFY_COMPLETED, finish, NULL,
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)CONNECTIONS_MAX, MHD_OPTION_CONNECTION_TIMEOUT,
        (unsigned)(IDLE_SECONDS + seconds), MHD_OPTION_THREAD_STACK_SIZE, (size_t)STACK_BYTES,
        MHD_OPTION_END);
    if (server->daemon)
        return server;
    error_set(error, STATUS_FAILURE, "cannot start the server: %s", strerror(errno));
    free(server);
    return NULL;
}

uint16_t server_port(const Server *server) {
    return server->port;
}

void server_stop(Server *server) {
    MHD_stop_daemon(server->daemon);
    free(server);
}

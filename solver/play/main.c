/* The sprouts-play program: serves the board until it is told to stop. */
#include <math.h>
#include <signal.h>

#include "base/version.h"
#include "options/options.h"
#include "play/server.h"

#define ACCEPTED "port db time-limit memory help version"

enum {
    /* A browser keeps a page's game by port, so the same one is tried each time. */
    USUAL_PORT = 8967,
    USUAL_MEMORY = 1 << 30,
    USUAL_SECONDS = 60,
    SECONDS_MAX = 86400,
};

static void print_help(void) {
    (void)printf(
        "Usage: sprouts-play [OPTION]...\n"
        "Serves a Sprouts board on 127.0.0.1, and prints the address to open in a browser."
        "\nIt serves only you. The computer reads the book, and the database if there is one,"
        "\nand writes to neither. It thinks about a move for as long as the page asks, up to"
        "\n--time-limit (%d s).\n\n"
        "Options:\n",
        USUAL_SECONDS);
    options_print_help(ACCEPTED, stdout);
    (void)printf("\nExamples:\n"
                 "  sprouts-play\n"
                 "  sprouts-play --port 0 --db runs/sprouts.db\n");
}

/* Leaves `store` NULL if there is no database. */
static bool open_store(const Options *options, Store **store, Error *error) {
    const char *path = options->db;
    if (store_exists(path))
        return (*store = store_open(path, STORE_READ, error)) != NULL;
    if (options->source[OPTION_db])
        (void)fprintf(stderr, "sprouts-play: no database at %s; playing without one\n", path);
    return true;
}

/* The board plays without the book too, only not as well. */
static void open_books(Book *books[RULES_COUNT]) {
    Error error = {0};
    for (Rules rules = 0; rules < RULES_COUNT; rules++)
        books[rules] = book_open(NULL, rules, &error);
    if (error.status != STATUS_OK)
        (void)fprintf(stderr, "sprouts-play: %s; playing without it\n", error.message);
}

/* A first turn loads what is known of normal play, so that no move waits for it. */
static void warm_up(Computer *computer) {
    Error error;
    if (!computer_begin(computer, RULES_NORMAL, (TimeLimit){0}, &error) ||
        !computer_end(computer, &error))
        (void)fprintf(stderr, "sprouts-play: %s\n", error.message);
}

static bool serve(const Options *options, Computer *computer, Error *error) {
    /* Blocked before there are threads, so that only sigwait() gets them. */
    sigset_t stops;
    sigemptyset(&stops);
    sigaddset(&stops, SIGINT);
    sigaddset(&stops, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &stops, NULL);

    bool chosen = options->source[OPTION_port];
    double seconds =
        options->source[OPTION_time_limit] ? fmin(options->time_limit, SECONDS_MAX) : USUAL_SECONDS;
    Server *server =
        server_start(chosen ? (uint16_t)options->port : USUAL_PORT, computer, seconds, error);
    if (!server && !chosen)
        server = server_start(0, computer, seconds, error);
    if (!server)
        return false;
    (void)printf("http://127.0.0.1:%u/\n", server_port(server));
    (void)fflush(stdout);
    (void)fprintf(stderr, "Open that address in a browser. Ctrl-C stops the server.\n");
    sigwait(&stops, &(int){0});
    server_stop(server);
    return true;
}

static bool run(const Options *options, Error *error) {
    if (!options_restrict(options, ACCEPTED, error))
        return false;
    if (options->arguments.count)
        return error_set(error, STATUS_USAGE, "unexpected argument '%.60s'; see --help",
                         options->arguments.items[0]);
    if (options->help) {
        print_help();
        return true;
    }
    if (options->version) {
        (void)printf("sprouts-play %s (build %s)\n", SPROUTS_VERSION, version_build_id());
        return true;
    }
    Store *store = NULL;
    if (!open_store(options, &store, error))
        return false;
    Book *books[RULES_COUNT] = {0};
    open_books(books);
    Computer *computer =
        computer_create(store, books, options->memory ? options->memory : USUAL_MEMORY);
    warm_up(computer);
    bool served = serve(options, computer, error);
    computer_destroy(computer);
    return served;
}

int main(int argc, char **argv) {
    (void)signal(SIGPIPE, SIG_IGN);
    Options options;
    Error error = {0};
    bool done = options_parse(&options, argc, argv, &error) && run(&options, &error);
    options_free(&options);
    if (!done)
        (void)fprintf(stderr, "sprouts-play: %s\n", error.message);
    return (int)(done ? STATUS_OK : error.status);
}

/* sprouts-check: reads a certificate, checks it, and says what it proves. */
#include <errno.h>
#include <getopt.h>
#include <sched.h>
#include <string.h>

#include "thread_pool.h"

#ifndef SPROUTS_VERSION
#define SPROUTS_VERSION "(built on its own)"
#endif

enum { PROVED, REJECTED, BAD_INPUT, SYSTEM_FAILED, PART_HOLDS, GO_ON = -1 };

static const char HELP[] =
    "Usage: sprouts-check FILE [options]\n"
    "Checks a certificate from `sprouts certify` and prints what it proves.\n"
    "A FILE of - is standard input.\n\n"
    "  --json       print each claim as a JSON object\n"
    "  --part I/N   check only part I of N; the proof is complete once all N parts hold\n"
    "  --jobs N     use N threads (default: one for each core)\n"
    "  --quiet      show no progress\n"
    "  --help, --version\n\n"
    "Exit status: 0 proved, 1 rejected, 2 bad usage or no certificate, 3 the system failed,\n"
    "4 this part holds.\n\n"
    "Examples:\n"
    "  sprouts-check 11.cert\n"
    "  zstdcat 47.cert.zst | sprouts-check - --part 3/16\n";

typedef struct {
    const char *path;
    Share share;
    bool json;
} Options;

static int usage(const char *fault) {
    (void)fprintf(stderr, "sprouts-check: %s; see sprouts-check --help\n", fault);
    return BAD_INPUT;
}

static bool read_part(const char *text, Share *share) {
    share->part = text_number(&text);
    share->parts = *text == '/' ? text_whole_number(text + 1) : 0;
    return share->part >= 1 && share->part <= share->parts;
}

/* Returns GO_ON, or the exit status. */
static int read_options(int count, char **words, Options *options) {
    static const struct option known[] = {{"json", no_argument, NULL, 'J'},
                                          {"part", required_argument, NULL, 'p'},
                                          {"jobs", required_argument, NULL, 'j'},
                                          {"quiet", no_argument, NULL, 'q'},
                                          {"help", no_argument, NULL, 'h'},
                                          {"version", no_argument, NULL, 'v'},
                                          {NULL, 0, NULL, 0}};
    cpu_set_t cores;
    int threads = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
    *options = (Options){.share = {.part = 1, .parts = 1, .threads = threads}};
    for (int option = 0; (option = getopt_long(count, words, "h", known, NULL)) != -1;) {
        options->json |= option == 'J';
        options->share.quiet |= option == 'q';
        if (option == 'j')
            options->share.threads = text_whole_number(optarg);
        if (options->share.threads < 1 || options->share.threads > CPU_SETSIZE)
            return usage("--jobs takes a number from 1 to 1024");
        if (option == 'p' && !read_part(optarg, &options->share))
            return usage("--part takes I/N, with I from 1 to N");
        if (option == '?')
            return usage("bad option");
        if (option == 'h' || option == 'v') {
            (void)fputs(option == 'h' ? HELP : "sprouts-check " SPROUTS_VERSION "\n", stdout);
            return PROVED;
        }
    }
    options->path = words[optind];
    return optind == count - 1 ? GO_ON : usage("give one FILE, or - for standard input");
}

static void print_proved(const RuleSet *rules, const Claim *claim, bool json) {
    int nimber = !claim->win && !rules->misere ? 0 : claim->nimber;
    char number[16] = "null";
    if (nimber >= 0)
        (void)snprintf(number, sizeof number, "%d", nimber);
    if (json)
        printf("{\"position\":\"%s\",\"rules\":\"%s\",\"outcome\":\"%s\",\"nimber\":%s}\n",
               claim->position, rules->name, claim->win ? "win" : "loss", number);
    else
        printf("proved: the %s player wins %s in %s play%s%s\n", claim->win ? "first" : "second",
               claim->position, rules->name, nimber >= 0 ? "; its nimber is " : "",
               nimber >= 0 ? number : "");
}

static void print_part(const RuleSet *rules, const Claim *claim, const Options *options) {
    Share share = options->share;
    if (options->json)
        printf("{\"position\":\"%s\",\"rules\":\"%s\",\"outcome\":\"unknown\",\"nimber\":null,"
               "\"part\":%d,\"parts\":%d}\n",
               claim->position, rules->name, share.part, share.parts);
    else
        printf("part %d of %d holds for %s; that alone decides nothing\n", share.part, share.parts,
               claim->position);
}

/* Says why on standard error if the certificate, as far as this share goes, is no proof. */
static bool holds(Certificate *certificate, Share share) {
    size_t failed = certificate_check_lemmas(certificate);
    bool false_lemma = failed < certificate->count;
    failed = false_lemma ? failed : thread_pool_check(certificate, share);
    if (failed < certificate->count) {
        (void)fprintf(stderr, "sprouts-check: rejected: line %zu: %s",
                      certificate_place(certificate, failed),
                      false_lemma ? "the two sides of the lemma do not play the same" : "");
        certificate_check_line(certificate, failed, stderr);
        return false;
    }
    for (size_t i = 0; i < certificate->claim_count; i++) {
        if (!certificate_check_claim(certificate, &certificate->claims[i], NULL)) {
            (void)fputs("sprouts-check: rejected: the claim does not follow: ", stderr);
            certificate_check_claim(certificate, &certificate->claims[i], stderr);
            return false;
        }
    }
    return true;
}

static int judge(Certificate *certificate, const Options *options) {
    if (!holds(certificate, options->share)) {
        (void)fputc('\n', stderr);
        return REJECTED;
    }
    for (size_t i = 0; i < certificate->claim_count; i++) {
        if (options->share.parts > 1)
            print_part(certificate->rules, &certificate->claims[i], options);
        else
            print_proved(certificate->rules, &certificate->claims[i], options->json);
    }
    return options->share.parts > 1 ? PART_HOLDS : PROVED;
}

static int check_file(const Options *options) {
    bool piped = strcmp(options->path, "-") == 0;
    const char *name = piped ? "standard input" : options->path;
    FILE *file = piped ? stdin : fopen(name, "r");
    static Certificate certificate; /* kept until the program ends */
    const char *fault = file ? certificate_read(&certificate, file) : NULL;
    int status = BAD_INPUT;
    if (!file || ferror(file) || (!fault && !feof(file)))
        (void)fprintf(stderr, "sprouts-check: cannot read %s: %s\n", name, strerror(errno));
    else if (fault)
        (void)fprintf(stderr, "sprouts-check: %s is no certificate: line %zu: %s\n", name,
                      certificate.lines_read, fault);
    else
        status = judge(&certificate, options);
    if (file && !piped)
        (void)fclose(file);
    return status;
}

int main(int count, char **words) {
    Options options;
    int status = read_options(count, words, &options);
    if (status == GO_ON)
        status = check_file(&options);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        (void)fprintf(stderr, "sprouts-check: cannot write the result: %s\n", strerror(errno));
        return SYSTEM_FAILED;
    }
    return status;
}

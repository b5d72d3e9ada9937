#include "certificate.h"

#include <stdlib.h>
#include <string.h>

enum { LINE_BYTES_MAX = 1 << 20, BLOCK_BYTES = 64 << 20 };

static const RuleSet RULE_SETS[] = {
    {"normal", false, false},
    {"black-white", true, false},
    {"misere", false, true},
    {"black-white-misere", true, true},
};

static const char *read_version(Certificate *certificate, Words line) {
    if (!text_take(&line, "sprouts-certificate"))
        return "it does not start with `sprouts-certificate` (pipe a compressed one through "
               "zstdcat)";
    certificate->version = text_take(&line, "1") ? 1 : text_take(&line, "2") ? 2 : 0;
    if (!certificate->version)
        return "this checker reads only versions 1 and 2";
    return *line ? "text follows the version; lines must end in LF or CR LF" : NULL;
}

static const char *read_rules(Certificate *certificate, Words line) {
    const char *name = text_take(&line, "rules") ? text_word(&line) : NULL;
    if (!name || *line)
        return "expected `rules NAME`";
    for (size_t i = 0; i < sizeof RULE_SETS / sizeof *RULE_SETS; i++) {
        const RuleSet *rules = &RULE_SETS[i];
        if (strcmp(name, rules->name) == 0) {
            certificate->rules = rules;
            certificate->lemmas.games.black_white = rules->black_white;
            certificate->lemmas.games.misere = rules->misere;
            certificate->system = rules->misere ? &MISERE_PLAY : &NORMAL_PLAY;
            certificate->said = certificate->system->create(&certificate->lemmas);
            return NULL;
        }
    }
    return "this checker does not know that rule set";
}

static const char *read_claim(Certificate *certificate, Words line) {
    Claim claim = {.position = text_take(&line, "claim") ? text_word(&line) : NULL};
    claim.win = text_take(&line, "win");
    bool outcome = claim.win || text_take(&line, "loss");
    bool nimber = !outcome && text_take(&line, "nimber");
    claim.nimber = nimber ? text_whole_number(text_word(&line)) : UNKNOWN;
    claim.win |= claim.nimber > 0;
    if (!claim.position || !(outcome || claim.nimber >= 0) || *line)
        return "expected `claim POSITION win`, `claim POSITION loss` or `claim POSITION nimber N`";
    if (nimber && certificate->rules->misere)
        return "this rule set has no nimbers";
    /* Whoever reads "12" takes it for twelve spots, which is not what would be proved. */
    if (!claim.position[strspn(claim.position, "0123456789")])
        return "a claimed position of digits alone needs a closing dot; n spots are 0*n";
    certificate->claims = memory_grow(certificate->claims, certificate->claim_count, sizeof claim);
    certificate->claims[certificate->claim_count++] = claim;
    Sum sum;
    return text_read(claim.position, &sum);
}

static const char *read_line(Certificate *certificate, Words line) {
    if (!certificate->version)
        return read_version(certificate, line);
    if (!certificate->rules)
        return read_rules(certificate, line);
    if (!certificate->claim_count || (certificate->version > 1 && strcmp(line, "claim") == 0))
        return read_claim(certificate, line);
    size_t index = certificate->count++;
    certificate->lines = memory_grow(certificate->lines, index, sizeof line);
    certificate->lines[index] = line;
    if (certificate_place(certificate, index) != certificate->lines_read) {
        certificate->jumps =
            memory_grow(certificate->jumps, certificate->jump_count, sizeof(struct Jump));
        certificate->jumps[certificate->jump_count++] =
            (struct Jump){index, certificate->lines_read};
    }
    return certificate->version > 1 && text_take(&line, "lemma")
               ? lemmas_read(&certificate->lemmas, line)
               : certificate->system->read(certificate->said, line);
}

/* Reads a line of the file as Words, and sets the bytes that they take. */
static const char *read_words(FILE *file, char *words, size_t *size) {
    size_t used = 0;
    for (int byte = 0, count = 0; byte != '\n' && byte != EOF; count++) {
        byte = getc_unlocked(file);
        if (byte == '\0')
            return "it is not ASCII or UTF-8 text (pipe a compressed one through zstdcat)";
        if (count > LINE_BYTES_MAX)
            return "the line is longer than a megabyte";
        if (byte != EOF && byte != ' ' && byte != '\t' && byte != '\r' && byte != '\n')
            words[used++] = (char)byte;
        else if (used && words[used - 1])
            words[used++] = '\0';
    }
    words[used++] = '\0';
    *size = used;
    return NULL;
}

const char *certificate_read(Certificate *certificate, FILE *file) {
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    while (!feof(file) && !ferror(file)) {
        if (certificate->room < LINE_BYTES_MAX + 2)
            certificate->block = memory_or_exit(malloc(certificate->room = BLOCK_BYTES));
        const char *line = certificate->block;
        size_t size = 0;
        certificate->lines_read++;
        const char *fault = read_words(file, certificate->block, &size);
        if (!fault && certificate->lines_read == 1 && strncmp(line, byte_order_mark, 3) == 0)
            line += line[3] ? 3 : 4;
        if (!fault && *line && *line != '#') {
            certificate->block += size;
            certificate->room -= size;
            fault = read_line(certificate, line);
        }
        if (fault)
            return fault;
    }
    if (certificate->claim_count)
        return NULL;
    return certificate->version ? "the file ends before its claim" : "the file is empty";
}

size_t certificate_place(const Certificate *certificate, size_t index) {
    size_t jump = certificate->jump_count;
    while (jump && certificate->jumps[jump - 1].index > index)
        jump--;
    return jump ? certificate->jumps[jump - 1].place + index - certificate->jumps[jump - 1].index
                : 0;
}

size_t certificate_check_lemmas(Certificate *certificate) {
    for (size_t index = 0; index < certificate->count; index++) {
        Words line = certificate->lines[index];
        if (text_take(&line, "lemma") && !lemmas_check(&certificate->lemmas, line))
            return index;
    }
    return certificate->count;
}

bool certificate_check_line(const Certificate *certificate, size_t index, FILE *why) {
    Words line = certificate->lines[index];
    return text_take(&line, "lemma") ||
           certificate->system->check_line(certificate->said, line, why);
}

bool certificate_check_claim(const Certificate *certificate, const Claim *claim, FILE *why) {
    Sum position;
    return !text_read(claim->position, &position) &&
           certificate->system->check_claim(certificate->said, claim, &position, why);
}

#include "certificate.h"

#include <stdlib.h>
#include <string.h>

#include "catalog.h"
#include "reduce.h"
#include "text.h"

static const RuleSet RULE_SETS[] = {
    {"normal", false, &NORMAL_THEORY},
    {"black-white", true, &NORMAL_THEORY},
    {"misere", false, &MISERE_THEORY},
    {"black-white-misere", true, &MISERE_THEORY},
};

static bool is_word(const char *word, const char *wanted) {
    return word && strcmp(word, wanted) == 0;
}

static const char *read_version(char *line) {
    if (!is_word(text_word(&line), "sprouts-certificate"))
        return "it does not start with `sprouts-certificate` (pipe a compressed one through "
               "zstdcat)";
    if (!is_word(text_word(&line), "1"))
        return "this checker reads only version 1";
    return text_word(&line) ? "text follows the version; lines must end in LF or CR LF" : NULL;
}

static const char *read_rules(Certificate *certificate, char *line) {
    const char *name = is_word(text_word(&line), "rules") ? text_word(&line) : NULL;
    if (!name || text_word(&line))
        return "expected `rules NAME`";
    for (size_t i = 0; i < sizeof RULE_SETS / sizeof *RULE_SETS; i++) {
        if (is_word(name, RULE_SETS[i].name)) {
            certificate->rules = &RULE_SETS[i];
            certificate->lines = RULE_SETS[i].theory->create(RULE_SETS[i].black_white);
            return NULL;
        }
    }
    return "this checker does not know that rule set";
}

static const char *read_claim(Claim *claim, const Theory *theory, char *line) {
    const char *position = is_word(text_word(&line), "claim") ? text_word(&line) : NULL;
    const char *kind = text_word(&line);
    claim->nimber = is_word(kind, "nimber") ? text_whole_number(text_word(&line)) : -1;
    claim->win = is_word(kind, "win") || claim->nimber > 0;
    if (!position || !(claim->win || is_word(kind, "loss") || claim->nimber == 0) ||
        text_word(&line))
        return "expected `claim POSITION win`, `claim POSITION loss` or `claim POSITION nimber N`";
    if (claim->nimber >= 0 && !theory->nimbers)
        return "this rule set has no nimbers";
    /* Whoever reads "12" takes it for twelve spots, which is not what would be proved. */
    if (!position[strspn(position, "0123456789")])
        return "a claimed position of digits alone needs a closing dot; n spots are 0*n";
    Sketch sketch;
    const char *fault = text_read(position, &sketch);
    if (fault)
        return fault;
    claim->text = memory_or_exit(strdup(position));
    claim->position = memory_or_exit(malloc(sizeof *claim->position));
    reduce_sketch(&sketch, claim->position);
    return NULL;
}

/* Takes a line that is not blank or a comment; `index` counts such lines. */
static const char *read_line(Certificate *certificate, size_t index, char *line) {
    if (index == 0)
        return read_version(line);
    if (index == 1)
        return read_rules(certificate, line);
    if (index == 2)
        return read_claim(&certificate->claim, certificate->rules->theory, line);
    certificate->places = memory_grow(certificate->places, certificate->count, sizeof(size_t));
    certificate->places[certificate->count++] = certificate->lines_read;
    return certificate->rules->theory->read(certificate->lines, line);
}

const char *certificate_read(Certificate *certificate, FILE *file) {
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    const char *fault = NULL;
    char *buffer = NULL;
    size_t capacity = 0;
    size_t index = 0;
    for (ssize_t length = 0; !fault && (length = getline(&buffer, &capacity, file)) >= 0;) {
        char *line = buffer;
        if (certificate->lines_read++ == 0 && strncmp(line, byte_order_mark, 3) == 0)
            line += 3;
        line += strspn(line, " \t\r\n");
        if (strlen(buffer) != (size_t)length)
            fault = "it is not ASCII or UTF-8 text (pipe a compressed one through zstdcat)";
        else if (*line && *line != '#')
            fault = read_line(certificate, index++, line);
    }
    free(buffer);
    if (fault || index >= 3)
        return fault;
    certificate->lines_read++;
    return index ? "the file ends before its claim" : "the file is empty";
}

void certificate_free(Certificate *certificate) {
    if (certificate->rules)
        certificate->rules->theory->destroy(certificate->lines);
    free(certificate->claim.text);
    free(certificate->claim.position);
    free(certificate->places);
}

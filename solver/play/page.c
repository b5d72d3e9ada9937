#include "play/page.h"

#include <string.h>

/* play.mk packs the files as: name, NUL, text, NUL, and so on. An empty name ends them. */
__asm__(".pushsection .rodata\n"
        ".globl PAGE_PACK\n"
        "PAGE_PACK: .incbin \"build/page.pack\"\n"
        ".byte 0\n"
        ".popsection");
extern const char PAGE_PACK[];

static const char *type_of(const char *name) {
    const char *extension = strrchr(name, '.');
    if (strcmp(extension, ".js") == 0)
        return "text/javascript; charset=utf-8";
    if (strcmp(extension, ".css") == 0)
        return "text/css; charset=utf-8";
    return strcmp(extension, ".svg") == 0 ? "image/svg+xml" : "text/html; charset=utf-8";
}

PageFile page_find(const char *path) {
    if (strcmp(path, "/") == 0)
        path = "/index.html";
    for (const char *name = PAGE_PACK; *name;) {
        const char *text = name + strlen(name) + 1;
        if (strcmp(name, path) == 0)
            return (PageFile){text, type_of(name)};
        name = text + strlen(text) + 1;
    }
    return (PageFile){0};
}

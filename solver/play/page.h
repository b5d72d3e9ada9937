/* The files of solver/play/page, built into the program. */
#ifndef SPROUTS_PLAY_PAGE_H
#define SPROUTS_PLAY_PAGE_H

typedef struct {
    const char *text; /* NULL if there is no such file */
    const char *type; /* for Content-Type */
} PageFile;

/* The file at a path such as "/" or "/main.js". */
PageFile page_find(const char *path);

#endif

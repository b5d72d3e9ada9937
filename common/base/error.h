/* Failures travel up to the command as an Error, which it prints once and exits with. */
#ifndef SPROUTS_BASE_ERROR_H
#define SPROUTS_BASE_ERROR_H

#include <stdbool.h>
#include <stddef.h>

/* The exit statuses of the programs. */
typedef enum {
    STATUS_OK = 0,
    STATUS_NEGATIVE = 1, /* a negative answer: not known, rejected, illegal */
    STATUS_USAGE = 2,    /* bad usage or input; nothing was changed */
    STATUS_FAILURE = 3,  /* the database or the system failed */
    STATUS_STOPPED = 75, /* a signal or the time limit; the same command resumes */
} Status;

typedef struct {
    Status status;
    size_t column;      /* where in a line of input, from 1; 0 where no place applies */
    bool too_large;     /* a position is past a limit of size, and nothing else is wrong */
    bool damaged;       /* stored bytes were read, and are wrong: trying again will not help */
    bool out_of_memory; /* an allocation failed */
    char message[1024];
} Error;

/* Fills `error`, with no column, and returns false: `return error_set(...)` ends a function. */
bool error_set(Error *error, Status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* The same for bad input at a column. */
bool error_at(Error *error, size_t column, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* The same for a position that is too large to search. */
bool error_too_large(Error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Puts text before the message, such as the file that it is about. Returns false. */
bool error_prefix(Error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif

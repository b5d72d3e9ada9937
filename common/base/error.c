#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

__attribute__((format(printf, 3, 0))) static void describe(Error *error, Status status,
                                                           const char *format, va_list arguments) {
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    error->status = status;
    error->column = 0;
    error->too_large = error->damaged = error->out_of_memory = false;
}

bool error_set(Error *error, Status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    describe(error, status, format, arguments);
    va_end(arguments);
    return false;
}

bool error_at(Error *error, size_t column, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    describe(error, STATUS_USAGE, format, arguments);
    va_end(arguments);
    error->column = column;
    return false;
}

bool error_too_large(Error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    describe(error, STATUS_FAILURE, format, arguments);
    va_end(arguments);
    error->too_large = true;
    return false;
}

bool error_prefix(Error *error, const char *format, ...) {
    char cause[sizeof error->message];
    memcpy(cause, error->message, sizeof cause);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    size_t used = strlen(error->message);
    size_t kept = strnlen(cause, sizeof cause - 1 - used);
    memcpy(error->message + used, cause, kept);
    error->message[used + kept] = '\0';
    return false;
}

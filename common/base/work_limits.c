#include "base/work_limits.h"

#include "base/text/units.h"

bool work_limits_poll(const WorkLimits *limits, Error *error) {
    return !limits->poll || limits->poll(limits->context, error);
}

bool work_limits_check(const WorkLimits *limits, size_t bytes, const char *what, Error *error) {
    if (!limits->memory || bytes <= limits->memory)
        return work_limits_poll(limits, error);
    char size[UNITS_TEXT_SIZE];
    return error_set(error, STATUS_USAGE, "%s are past the limit of %s, their share of --memory",
                     what, units_size_text(limits->memory, size));
}

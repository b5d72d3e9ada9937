#include "base/version.h"

const char *version_build_id(void) {
    return BUILD_ID; /* from the Makefile */
}

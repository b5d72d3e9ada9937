/* Which program this is. */
#ifndef SPROUTS_BASE_VERSION_H
#define SPROUTS_BASE_VERSION_H

#define SPROUTS_VERSION "2.0.0"

/* Twelve hexadecimal digits: a hash of the sources and the built-in weights. */
const char *version_build_id(void);

#endif

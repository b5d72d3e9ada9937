/* Lands with many symmetries: rings, wheels, trees, and many equal regions or boundaries. */
#ifndef SPROUTS_TESTS_SYMMETRIC_H
#define SPROUTS_TESTS_SYMMETRIC_H

enum { SYMMETRIC_KINDS = 19 };

/* Sizes, in sixteenths of about 100 lives. */
enum { SYMMETRIC_SMALL = 4, SYMMETRIC_MIDDLING = 16, SYMMETRIC_LARGE = 40 };

/* The caller frees the text. */
char *symmetric_land(unsigned kind, unsigned size);

#endif

/* The default weights, linked into the program so that it needs no file. */
#include "search/eval/weights.h"

__asm__(".pushsection .rodata\n"
        ".balign 64\n"
        ".globl sprouts_default_weights\n"
        ".hidden sprouts_default_weights\n"
        "sprouts_default_weights:\n"
        ".incbin \"configs/default.weights\"\n"
        ".popsection\n");

extern const Weights sprouts_default_weights;

const Weights *weights_builtin(void) {
    return &sprouts_default_weights;
}

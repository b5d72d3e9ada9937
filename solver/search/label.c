#include "search/label.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

Label label_of(Key key) {
    Label label = {0};
    if (key.size < LABEL_SIZE) {
        memcpy(label.bytes, key.bytes, key.size);
        label.bytes[LABEL_SIZE - 1] = (uint8_t)key.size;
    } else {
        XXH128_hash_t digest = XXH3_128bits(key.bytes, key.size);
        memcpy(label.bytes, key.bytes, 7);
        memcpy(label.bytes + 7, &digest, sizeof digest);
        label.bytes[LABEL_SIZE - 1] = LABEL_DIGEST;
    }
    return label;
}

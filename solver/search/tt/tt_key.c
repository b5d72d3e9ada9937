#include "search/tt/tt_key.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

TtKey tt_key_of(Key key) {
    TtKey label = {0};
    if (key.size < TT_KEY_SIZE) {
        memcpy(label.bytes, key.bytes, key.size);
        label.bytes[TT_KEY_SIZE - 1] = (uint8_t)key.size;
    } else {
        XXH128_hash_t digest = XXH3_128bits(key.bytes, key.size);
        memcpy(label.bytes, key.bytes, 7);
        memcpy(label.bytes + 7, &digest, sizeof digest);
        label.bytes[TT_KEY_SIZE - 1] = TT_KEY_DIGEST;
    }
    return label;
}

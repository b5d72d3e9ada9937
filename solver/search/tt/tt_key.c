#include "search/tt/tt_key.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

TtKey tt_key_of(Key key) {
    TtKey tt_key = {0};
    if (key.size < TT_KEY_SIZE) {
        memcpy(tt_key.bytes, key.bytes, key.size);
        tt_key.bytes[TT_KEY_SIZE - 1] = (uint8_t)key.size;
    } else {
        XXH128_hash_t digest = XXH3_128bits(key.bytes, key.size);
        memcpy(tt_key.bytes, key.bytes, 7);
        memcpy(tt_key.bytes + 7, &digest, sizeof digest);
        tt_key.bytes[TT_KEY_SIZE - 1] = TT_KEY_DIGEST;
    }
    return tt_key;
}

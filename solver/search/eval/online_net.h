/* A small net that learns during the search, one fact at a time. Like the trained net it is a deep
 * set, but in floats:
 *
 *   a group's rows -> sum -> clamp -> sum over groups, beside the signals -> three dense layers */
#ifndef SPROUTS_SEARCH_EVAL_ONLINE_NET_H
#define SPROUTS_SEARCH_EVAL_ONLINE_NET_H

#include <stddef.h>
#include <stdint.h>

enum {
    ONLINE_NET_CLASSES = 8,
    ONLINE_NET_SIGNALS = 24,
    ONLINE_NET_GROUPS = 48,
    ONLINE_NET_FEATURES = 512
};

/* What it sees: hashed features in groups, and a few numbers of about unit size. */
typedef struct {
    unsigned groups;
    uint16_t ends[ONLINE_NET_GROUPS];
    uint16_t features[ONLINE_NET_FEATURES];
    float signals[ONLINE_NET_SIGNALS];
} NetInput;

typedef struct OnlineNet OnlineNet;

OnlineNet *online_net_create(size_t memory);
void online_net_destroy(OnlineNet *net);

/* The chances are positive and add up to one. */
void online_net_guess(const OnlineNet *net, const NetInput *input,
                      float chances[ONLINE_NET_CLASSES]);

/* Learns that the class is among the bits of `possible`, of which there must be one. */
void online_net_learn(OnlineNet *net, const NetInput *input, unsigned possible);

#endif

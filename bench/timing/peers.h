/* Finds and starts the peer modules. They stay loaded. */
#ifndef QNT_BENCH_TIMING_PEERS_H
#define QNT_BENCH_TIMING_PEERS_H

#include "bench/peer.h"
#include "support/failure.h"

enum { PEERS_MAX = 64 };

typedef struct peer_set {
    const char *tier; /* what they are limited to, or NULL */
    size_t count;
    const bench_peer *modules[PEERS_MAX];
    const char *versions[PEERS_MAX]; /* NULL for one that could not be started on that tier */
} peer_set;

/* Looks in bench/peers beside the program and in the folders of QUANTKERN_PEERS. */
bool peers_load(peer_set *peers, const char *tier, failure *why);

/* Whether a started peer has an adapter for the operation, which may be NULL. */
bool peers_do(const peer_set *peers, const char *operation);

#endif

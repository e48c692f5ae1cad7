/* What a peer module is written against: a shared object that times another library on our problems.
 *
 * A module is bench/peers/<library>/<family>.c (or .cc) with that folder's start.c. It calls nothing in the
 * command, and runs on the calling thread alone.
 */
#ifndef QNT_BENCH_PEER_H
#define QNT_BENCH_PEER_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Raised when this file or bench/problems/ changes, so that a stale module is refused. */
#define BENCH_PEER_ABI 1

/* One way in which the library does one operation. */
typedef struct bench_adapter {
    const char *operation; /* as given to bench_offer */
    const char *label;     /* NULL, or what tells several ways apart: rows are named library-label */
    /* Does all that may be done ahead, such as packing. Returns a state, or NULL to decline the problem. */
    void *(*prepare)(const void *problem);
    bool (*run)(void *state);
    bool (*collect)(void *state); /* NULL, or untimed: brings results into the problem's output and layout */
    void (*release)(void *state);
} bench_adapter;

typedef struct bench_peer {
    int abi;
    const char *library; /* in lower case: "xnnpack" */
    /* Limits the library to the instructions of `tier`, or not at all for NULL, and returns its version.
     * Returns NULL if it cannot. Every module is started before any is used. */
    const char *(*start)(const char *tier);
    const bench_adapter *adapters;
    size_t count;
} bench_peer;

__attribute__((visibility("default"))) extern const bench_peer bench_peer_module;

/* Defined in the library's start.c. */
const char *bench_peer_start(const char *tier);

/* Ends a module's source. */
#define BENCH_PEER(library, array)                                                          \
    const bench_peer bench_peer_module = {BENCH_PEER_ABI, library, bench_peer_start, array, \
                                          sizeof(array) / sizeof((array)[0])}

#ifdef __cplusplus
}
#endif
#endif

#include <string.h>

#include "bench/peer.h"

/* gemmlowp chooses its instructions when it is compiled, which on x86 is for AVX2. */
const char *bench_peer_start(const char *tier) {
#ifdef __x86_64__
    if (!__builtin_cpu_supports("avx2"))
        return NULL;
#endif
    return tier && (strcmp(tier, "scalar") == 0 || strcmp(tier, "sse4") == 0) ? NULL : GEMMLOWP_VERSION;
}

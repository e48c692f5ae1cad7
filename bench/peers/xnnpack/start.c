#include <cpuinfo.h>
#include <string.h>
#include <xnnpack.h>

#include "bench/peer.h"

/* XNNPACK has no setting for this, but chooses its kernels from what cpuinfo reports. */
static bool hide_features_beyond(const char *tier) {
#if defined(__x86_64__)
    const bool sse4 = strcmp(tier, "sse4") == 0, avx2 = strcmp(tier, "avx2") == 0;
    if (strcmp(tier, "avx512vnni") != 0)
        cpuinfo_isa.avx512vnni = cpuinfo_isa.avx512vbmi = false;
    if (sse4 || avx2)
        cpuinfo_isa.avx512f = cpuinfo_isa.avx512bw = cpuinfo_isa.avx512dq = cpuinfo_isa.avx512vl = false;
    if (sse4)
        cpuinfo_isa.avx = cpuinfo_isa.avx2 = cpuinfo_isa.fma3 = cpuinfo_isa.f16c = cpuinfo_isa.xop = false;
#elif defined(__aarch64__)
    if (strcmp(tier, "neon") == 0)
        cpuinfo_isa.dot = false;
#endif
    return strcmp(tier, "scalar") != 0;
}

const char *bench_peer_start(const char *tier) {
    if (!cpuinfo_initialize() || (tier && !hide_features_beyond(tier)))
        return NULL;
    return xnn_initialize(NULL) == xnn_status_success ? XNNPACK_VERSION : NULL;
}

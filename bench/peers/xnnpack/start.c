#include <dlfcn.h>
#include <string.h>

#include "bench/peer.h"
#include "bench/peers/xnnpack/library.h"

struct xnnpack_functions xnn;

/* XNNPACK has no setting for this, but chooses its kernels from what cpuinfo reports. It takes the other
 * parts of AVX-512 to be absent with the foundation, and AMX with VNNI. */
static bool hide_features_beyond(const char *tier) {
#ifdef __x86_64__
    const bool sse4 = strcmp(tier, "sse4") == 0, avxvnni = strcmp(tier, "avxvnni") == 0;
    cpuinfo_isa.avx512bf16 = cpuinfo_isa.avx512fp16 = false;
    if (!avxvnni)
        cpuinfo_isa.avxvnni = false;
    if (strcmp(tier, "avx512vnni") != 0)
        cpuinfo_isa.avx512vnni = false;
    if (sse4 || avxvnni || strcmp(tier, "avx2") == 0)
        cpuinfo_isa.avx512f = false;
    if (sse4)
        cpuinfo_isa.avx = cpuinfo_isa.avx2 = cpuinfo_isa.fma3 = cpuinfo_isa.f16c = cpuinfo_isa.xop = false;
    return strcmp(tier, "scalar") != 0;
#else
    (void)tier;
    return false;
#endif
}

static bool load(void) {
    void *library = dlopen(XNNPACK_LIBRARY, RTLD_NOW);
#define LOOK_UP(name) &&(xnn.name = (__typeof__(xnn.name))dlsym(library, "xnn_" #name))
    return library XNNPACK_FUNCTIONS(LOOK_UP);
}

const char *bench_peer_start(const char *tier) {
    if (!cpuinfo_initialize() || (tier && !hide_features_beyond(tier)))
        return NULL;
    return load() && !xnn.initialize(NULL) ? XNNPACK_VERSION : NULL;
}

#include <dnnl.h>
#include <omp.h>
#include <stdio.h>
#include <string.h>

#include "bench/peer.h"

static bool limit_to(const char *tier) {
    static const struct {
        const char *tier;
        dnnl_cpu_isa_t isa;
    } limits[] = {{"sse4", dnnl_cpu_isa_sse41},
                  {"avx2", dnnl_cpu_isa_avx2},
                  {"avxvnni", dnnl_cpu_isa_avx2_vnni},
                  {"avx512", dnnl_cpu_isa_avx512_core},
                  {"avx512vnni", dnnl_cpu_isa_avx512_core_vnni}};
    for (size_t i = 0; i < sizeof limits / sizeof limits[0]; i++) {
        if (strcmp(tier, limits[i].tier) == 0) {
            /* This fails if another module has set it already, so judge by the effect. */
            dnnl_set_max_cpu_isa(limits[i].isa);
            return dnnl_get_effective_cpu_isa() == limits[i].isa;
        }
    }
    return false;
}

const char *bench_peer_start(const char *tier) {
    static char version[40];
    if (tier && !limit_to(tier))
        return NULL;
    omp_set_num_threads(1);
    const dnnl_version_t *found = dnnl_version();
    snprintf(version, sizeof version, "%d.%d.%d", found->major, found->minor, found->patch);
    return version;
}

/* Stands in for libquantkern in the tests of `quantkern compare`. Macros give it faults. */
#include <signal.h>
#include <string.h>

#include "quantkern.h"

qnt_status qnt_set_isa(const char *tier) {
    return strcmp(tier, "scalar") == 0 ? QNT_OK : QNT_ERROR_ISA_UNKNOWN;
}

#ifdef MORE_TIERS
const char *qnt_supported_isa(size_t index) { return index == 0 ? "scalar" : index == 1 ? "future" : NULL; }
#endif

#ifndef LACKING
qnt_status qnt_convert(const qnt_tensor *x, qnt_type type, void *y, const qnt_threads *threads) {
    (void)threads;
    int steps = 200, result = 1;
    if (x->type == QNT_FLOAT32 && type == QNT_FLOAT16) {
#if defined(SLOW)
        steps *= 20;
#elif defined(WRONG)
        result = 2;
#elif defined(CRASH)
        raise(SIGSEGV);
#endif
    }
    for (volatile int i = 0; i < steps; i++) {
    }
    memset(y, result, 1);
    return QNT_OK;
}
#endif

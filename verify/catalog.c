#include "verify/catalog.h"

#include "dispatch/platform.h"

/* Inline and scalar, so that a digest needs no library and owes nothing to the vector unit under test. */
#define XXH_INLINE_ALL
#define XXH_VECTOR 0
#include <xxhash.h>

#define DECLARE_CASE(family, name, type) trial_case case_##name;
QNT_KERNELS(DECLARE_CASE)

#define CATALOG_ROW(family, name, type) {#family, #name, case_##name},
const catalog_kernel catalog[] = {QNT_KERNELS(CATALOG_ROW)};
const size_t catalog_size = sizeof catalog / sizeof catalog[0];

digest_text catalog_digest(const catalog_kernel *kernel, const qnt_kernels *kernels, const trial_arena *arena,
                           trial *t) {
    const uint64_t seed = 0;
    const size_t step = 7; /* few enough trials for an emulator, and in every placement */
    uint64_t hash = 0;
    for (size_t number = 0; number < trial_count(); number += step) {
        trial_run(t, kernel->run, kernels, arena, seed, number);
        for (const trial_buffer *buffer = t->buffers; buffer < t->buffers + t->buffer_count; buffer++) {
            if (buffer->role == TRIAL_OUTPUT)
                hash = XXH3_64bits_withSeed(buffer->data, trial_buffer_bytes(buffer), hash);
        }
    }
    digest_text text = {{0}};
    for (int digit = 0; digit < 16; digit++)
        text.hex[digit] = "0123456789abcdef"[hash >> (60 - 4 * digit) & 15];
    return text;
}

static const struct {
    const char *kernel, *digest;
} golden[] = {
#include "verify/digests/bitstream.inc"
#include "verify/digests/blocks.inc"
#include "verify/digests/convert.inc"
#include "verify/digests/depthwise.inc"
#include "verify/digests/dequantize.inc"
#include "verify/digests/fake_quantize.inc"
#include "verify/digests/gemm.inc"
#include "verify/digests/ggml.inc"
#include "verify/digests/histogram.inc"
#include "verify/digests/linear.inc"
#include "verify/digests/minifloat.inc"
#include "verify/digests/minmax.inc"
#include "verify/digests/pack.inc"
#include "verify/digests/params.inc"
#include "verify/digests/quantize.inc"
#include "verify/digests/range.inc"
#include "verify/digests/requantize.inc"
#include "verify/digests/select.inc"
#include "verify/digests/summary.inc"
};

const char *catalog_golden_digest(const catalog_kernel *kernel) {
    for (size_t i = 0; i < sizeof golden / sizeof golden[0]; i++) {
        if (qnt_same_text(golden[i].kernel, kernel->name))
            return golden[i].digest;
    }
    return NULL;
}

#include "bench/timing/limit.h"

#include <math.h>

#include "bench/job.h"
#include "dispatch/dispatch.h"

enum { LINE = 64, SIZE_CLASSES = 64 };

/* Cache lines read and written in one step. */
#define MIXES(X)       \
    X(READ_ONLY, 8, 0) \
    X(MIX_16_1, 16, 1) \
    X(MIX_8_1, 8, 1)   \
    X(MIX_4_1, 8, 2)   \
    X(MIX_2_1, 4, 2)   \
    X(MIX_1_1, 4, 4)   \
    X(MIX_1_2, 2, 4)   \
    X(MIX_1_4, 1, 4)   \
    X(MIX_1_8, 1, 8)   \
    X(MIX_1_16, 1, 16) \
    X(WRITE_ONLY, 0, 8)

#define MIX_NAME(name, reads, writes) name,
#define MIX_BYTES(name, reads, writes) {(size_t)(reads)*LINE, (size_t)(writes)*LINE},
enum { MIXES(MIX_NAME) MIX_COUNT };
static const struct { size_t read, written; } mixes[] = {MIXES(MIX_BYTES)};

typedef void limit_mover(const uint8_t *input, uint8_t *output, size_t mix, size_t steps,
                         const limit_method *method);

#ifdef QNT_ARCH_X86
#include <immintrin.h>

#define WIDTH 16
#define TARGET
#define BYPASS _mm_stream_si128
#include "bench/timing/limit_loops.h"

#define WIDTH 32
#define TARGET __attribute__((target("avx2")))
#define BYPASS _mm256_stream_si256
#include "bench/timing/limit_loops.h" /* NOLINT(readability-duplicate-include) */

#define WIDTH 64
#define TARGET __attribute__((target("avx512f")))
#define BYPASS _mm512_stream_si512
#include "bench/timing/limit_loops.h" /* NOLINT(readability-duplicate-include) */

static limit_mover *const movers[] = {move16, move32, move64};
static const bool can_bypass = true;
static size_t widest(void) {
    return qnt_native_kernels(QNT_TIER_avx512) ? 2 : qnt_native_kernels(QNT_TIER_avx2) != NULL;
}
static void drain_stores(void) { _mm_sfence(); }

#else

/* Arm cores notice a run of whole-line stores and bypass the cache by themselves. */
#define WIDTH 16
#define TARGET
#define BYPASS(address, value) (*(address) = (value))
#include "bench/timing/limit_loops.h"

static limit_mover *const movers[] = {move16};
static const bool can_bypass = false;
static size_t widest(void) { return 0; }
static void drain_stores(void) {}

#endif

static size_t steps_of(const limit_traffic *traffic, size_t mix) {
    const size_t by_reads = mixes[mix].read ? traffic->bytes_read / mixes[mix].read : SIZE_MAX;
    const size_t by_writes = mixes[mix].written ? traffic->bytes_written / mixes[mix].written : SIZE_MAX;
    return by_reads < by_writes ? by_reads : by_writes;
}

static size_t bytes_of(const limit_traffic *traffic, size_t mix) {
    return steps_of(traffic, mix) * (mixes[mix].read + mixes[mix].written);
}

void limit_repeat(const void *traffic, size_t calls) {
    const limit_traffic *t = traffic;
    limit_mover *const move = movers[t->method.width];
    const size_t steps = steps_of(t, t->mix);
    const size_t read = steps * mixes[t->mix].read, written = steps * mixes[t->mix].written;
    const size_t more_reads = (t->bytes_read - read) / mixes[READ_ONLY].read;
    const size_t more_writes = (t->bytes_written - written) / mixes[WRITE_ONLY].written;
    while (calls--) {
        move(t->input, t->output, t->mix, steps, &t->method);
        if (more_reads)
            move(t->input + read, t->output, READ_ONLY, more_reads, &t->method);
        if (more_writes)
            move(t->input, t->output + written, WRITE_ONLY, more_writes, &t->method);
        if (t->method.bypass)
            drain_stores();
    }
}

void limit_read(const uint8_t *input, size_t bytes, size_t streams) {
    uint8_t unwritten = 0;
    movers[widest()](input, &unwritten, READ_ONLY, bytes / mixes[READ_ONLY].read,
                     &(limit_method){.streams = streams});
}

static double best_time(const limit_traffic *traffic, size_t bytes) {
    const size_t trial_bytes = 8 * (size_t)BENCH_MI;
    const int trials = bytes > 8 * trial_bytes ? 2 : 8;
    double best = INFINITY;
    for (int i = 0; i < trials; i++) {
        const double start = bench_cpu_time();
        limit_repeat(traffic, 1 + trial_bytes / (bytes + 4096));
        best = fmin(best, bench_cpu_time() - start);
    }
    return best;
}

static limit_method best_method(limit_traffic trial, size_t bytes) {
    const size_t bypass_choices = can_bypass && trial.bytes_written ? 2 : 1;
    limit_method best = {.streams = 1};
    double least = INFINITY;
    for (size_t width = widest() ? widest() - 1 : 0; width <= widest(); width++) {
        for (size_t choice = 0; choice < 4 * bypass_choices; choice++) {
            trial.method = (limit_method){width, (size_t)1 << choice % 4, choice >= 4};
            const double time = best_time(&trial, bytes);
            if (time < least)
                best = trial.method;
            least = fmin(least, time);
        }
    }
    return best;
}

void limit_tune(limit_traffic *traffic) {
    static limit_method known[MIX_COUNT][SIZE_CLASSES];
    traffic->mix = READ_ONLY;
    for (size_t mix = 0; mix < MIX_COUNT; mix++) {
        if (bytes_of(traffic, mix) > bytes_of(traffic, traffic->mix))
            traffic->mix = mix;
    }
    const size_t bytes = traffic->bytes_read + traffic->bytes_written;
    limit_method *method = &known[traffic->mix][ilogb((double)bytes + 1)];
    if (!method->streams)
        *method = best_method(*traffic, bytes);
    traffic->method = *method;
}

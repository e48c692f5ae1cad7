#include "bench/problems/requantize.h"

/* Without GEMMLOWP_ENABLE_AVX2, which would make the output pipeline scalar in place of SSE4. */
#include <gemmlowp/public/gemmlowp.h>
#ifdef __AVX2__
#include <gemmlowp/fixedpoint/fixedpoint_avx.h>
#endif

#include "bench/peer.h"

namespace {

using namespace gemmlowp;

constexpr int block_rows = 8, block_columns = 4, block = block_rows * block_columns;

struct state {
    const int32_t *acc;
    uint8_t *codes;
    size_t n;
    OutputStageQuantizeDownInt32ByFixedPoint stage;
};

void *prepare(const void *problem) {
    const auto *p = static_cast<const bench_requantize_problem *>(problem);
    const size_t n = p->acc.dims[0] * p->acc.dims[1];
    if (!bench_requantize_is_plain(p, QNT_REQUANTIZE_GEMMLOWP) || p->how.shifts[0] > 0 || n % block != 0)
        return nullptr;
    return new state{static_cast<const int32_t *>(p->acc.data),
                     static_cast<uint8_t *>(p->codes),
                     n,
                     {p->how.q31[0], -p->how.shifts[0], p->how.zero_point}};
}

/* What gemmlowp runs on the accumulators of a product. */
__attribute__((flatten)) bool run_pipeline(void *opaque) {
    using registers = RegBlockInt32<block_rows, block_columns>;
    const state s = *static_cast<const state *>(opaque);
    const auto pipeline = std::make_tuple(s.stage, OutputStageSaturatingCastToUint8());
    const OutputPipelineExecutor<std::remove_const_t<decltype(pipeline)>, registers> executor(pipeline);
    for (size_t i = 0; i < s.n; i += block) {
        const MatrixMap<const int32_t, MapOrder::ColMajor> acc(s.acc + i, block_rows, block_columns);
        MatrixMap<uint8_t, MapOrder::ColMajor> codes(s.codes + i, block_rows, block_columns);
        executor.Execute(Load<registers>(acc, 0, 0), &codes, 0, 0, 0, 0);
    }
    return true;
}

#ifdef __AVX2__
/* gemmlowp has AVX2 arithmetic that its pipeline does not use. This is the same stage built from it. */
__attribute__((flatten)) bool run_avx2(void *opaque) {
    const state s = *static_cast<const state *>(opaque);
    const __m256i multiplier = Dup<__m256i>(s.stage.result_fixedpoint_multiplier);
    const __m256i zero_point = Dup<__m256i>(s.stage.result_offset_after_shift);
    const auto scale = [&](size_t i) {
        const __m256i acc = _mm256_loadu_si256(reinterpret_cast<const __m256i *>(s.acc + i));
        return Add(
            RoundingDivideByPOT(SaturatingRoundingDoublingHighMul(acc, multiplier), s.stage.result_shift),
            zero_point);
    };
    const __m256i order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
    for (size_t i = 0; i < s.n; i += block) {
        const __m256i codes = _mm256_packus_epi16(_mm256_packs_epi32(scale(i), scale(i + 8)),
                                                  _mm256_packs_epi32(scale(i + 16), scale(i + 24)));
        _mm256_storeu_si256(reinterpret_cast<__m256i *>(s.codes + i),
                            _mm256_permutevar8x32_epi32(codes, order));
    }
    return true;
}
#endif

void release(void *opaque) { delete static_cast<state *>(opaque); }

const bench_adapter adapters[] = {
    {"requantize", "pipeline", prepare, run_pipeline, nullptr, release},
#ifdef __AVX2__
    {"requantize", "avx2", prepare, run_avx2, nullptr, release},
#endif
};

} // namespace

BENCH_PEER("gemmlowp", adapters);

/* FBGEMM, as PyTorch ships it. scripts/scoreboard builds this module, since only it knows where PyTorch is.
 */
#if __has_include(<fbgemm/QuantUtils.h>)
#include <fbgemm/QuantUtils.h>

#include <cstring>
#include <functional>

#include "bench/peer.h"
#include "bench/problems/affine.h"
#include "bench/problems/requantize.h"

namespace {

using call = std::function<void()>;

/* The first element of a row, and the parameters of its group. */
struct row {
    const bench_affine_problem &p;
    size_t index;

    int64_t length() const { return static_cast<int64_t>(p.input.dims[1]); }
    template <typename T> const T *input() const {
        return static_cast<const T *>(p.input.data) + index * length();
    }
    template <typename T> T *output() const { return static_cast<T *>(p.output) + index * length(); }
    fbgemm::TensorQuantizationParams params() const { return {p.scales[index], p.zero_points[index], 8}; }
};

template <typename T> struct quantize {
    static void run(row r) {
        fbgemm::Quantize<T, false>(r.input<float>(), r.output<T>(), r.length(), r.params());
    }
};

template <typename T> struct dequantize {
    static void run(row r) { fbgemm::Dequantize<T>(r.input<T>(), r.output<float>(), r.length(), r.params()); }
};

template <typename T> struct fake_quantize {
    static void run(row r) {
        fbgemm::FusedQuantizeDequantize<T>(r.input<float>(), r.output<float>(), r.length(), r.params());
    }
};

template <typename T> struct quantize_dynamic {
    static void run(row r) {
        float min = 0;
        float max = 0;
        fbgemm::FindMinMax(r.input<float>(), &min, &max, r.length());
        const auto params = fbgemm::ChooseQuantizationParams(min, max, std::numeric_limits<T>::min(),
                                                             std::numeric_limits<T>::max());
        r.p.scales[r.index] = params.scale;
        r.p.zero_points[r.index] = params.zero_point;
        quantize<T>::run(r);
    }
};

template <typename T> struct minmax {
    static void run(row r) {
        float *mins = static_cast<float *>(r.p.output);
        fbgemm::FindMinMax(r.input<float>(), mins + r.index, mins + r.p.groups + r.index, r.length());
    }
};

template <typename Operation> void *each_row(const bench_affine_problem &p) {
    return new call([p] {
        for (size_t index = 0; index < p.groups; index++)
            Operation::run({p, index});
    });
}

/* FBGEMM's vector code takes float32 and 8-bit codes, with one pair of parameters for a row. */
template <template <typename> class Operation> void *prepare_affine(const void *problem) {
    const auto &p = *static_cast<const bench_affine_problem *>(problem);
    const qnt_encoding &e = p.encoding;
    const bool by_row = e.granularity == QNT_PER_TENSOR || e.granularity == QNT_PER_ROW ||
                        (e.granularity == QNT_PER_AXIS && e.axis == 0);
    const auto takes = [&](qnt_type type) { return type == QNT_FLOAT32 || type == e.type; };
    if (!by_row || p.groups != p.input.dims[0] || !takes(p.input.type) || !takes(p.output_type) ||
        e.ties != QNT_TIES_EVEN)
        return nullptr;
    if (e.type == QNT_INT8)
        return each_row<Operation<int8_t>>(p);
    return e.type == QNT_UINT8 ? each_row<Operation<uint8_t>>(p) : nullptr;
}

void *prepare_dynamic(const void *problem) {
    const bool asymmetric =
        static_cast<const bench_affine_problem *>(problem)->encoding.scheme == QNT_ASYMMETRIC;
    return asymmetric ? prepare_affine<quantize_dynamic>(problem) : nullptr;
}

void *prepare_requantize(const void *problem) {
    const auto &p = *static_cast<const bench_requantize_problem *>(problem);
    const auto *acc = static_cast<const int32_t *>(p.acc.data);
    auto *codes = static_cast<uint8_t *>(p.codes);
    const auto n = static_cast<int64_t>(p.acc.dims[0] * p.acc.dims[1]);
    fbgemm::RequantizationParams params = {0, 0, 0, {1, p.how.zero_point, 8}};
    if (bench_requantize_is_plain(&p, QNT_REQUANTIZE_FLOAT)) {
        params.real_multiplier = p.how.multipliers[0];
        return new call([=] { fbgemm::Requantize<uint8_t>(acc, codes, n, params); });
    }
    if (!bench_requantize_is_plain(&p, QNT_REQUANTIZE_GEMMLOWP))
        return nullptr;
    params.multiplier = p.how.q31[0];
    params.right_shift = 31 - p.how.shifts[0];
    return new call([=] { fbgemm::RequantizeFixedPoint<uint8_t>(acc, codes, n, params); });
}

bool run(void *state) {
    (*static_cast<const call *>(state))();
    return true;
}

void release(void *state) { delete static_cast<call *>(state); }

const bench_adapter adapters[] = {
    {"quantize", nullptr, prepare_affine<quantize>, run, nullptr, release},
    {"dequantize", nullptr, prepare_affine<dequantize>, run, nullptr, release},
    {"fake_quantize", nullptr, prepare_affine<fake_quantize>, run, nullptr, release},
    {"minmax", nullptr, prepare_affine<minmax>, run, nullptr, release},
    {"quantize_dynamic", nullptr, prepare_dynamic, run, nullptr, release},
    {"requantize", nullptr, prepare_requantize, run, nullptr, release},
};

} // namespace

/* These functions use AVX2 wherever the CPU has it, and nothing wider. */
const char *bench_peer_start(const char *tier) {
    return tier && (std::strcmp(tier, "scalar") == 0 || std::strcmp(tier, "sse4") == 0) ? nullptr
                                                                                        : FBGEMM_VERSION;
}

BENCH_PEER("fbgemm", adapters);
#endif

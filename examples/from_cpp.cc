// An exact int8 matrix product from C++, with a handle that frees itself.
#include <iostream>
#include <memory>
#include <stdexcept>
#include <vector>

#include <quantkern.h>

static void check(qnt_status status) {
    if (status != QNT_OK)
        throw std::runtime_error(qnt_status_string(status));
}

int main() try {
    check(qnt_self_test());

    // Two of these products overflow 16 bits, which is where other libraries saturate.
    const size_t depth = 1000;
    const std::vector<uint8_t> a(depth, 255);
    const std::vector<int8_t> w(depth, -128);

    qnt_weights *packed = nullptr;
    check(qnt_weights_pack_i8(w.data(), 1, depth, &packed));
    const std::unique_ptr<qnt_weights, decltype(&qnt_weights_free)> weights(packed, qnt_weights_free);

    int32_t sum = 0;
    check(qnt_gemm_u8_i32(a.data(), 1, 0, weights.get(), &sum));
    std::cout << "1000 * 255 * -128 = " << sum << '\n';
} catch (const std::exception &error) {
    std::cerr << "quantkern: " << error.what() << '\n';
    return 1;
}

#include "verify/cases/layer.h"

/* The length is the number of channels or, with channels that share blocks, a long row's bytes. */
void case_depthwise(trial *t) {
    const bool long_row = t->length > 1000;
    const size_t channels = long_row             ? 2 + trial_below(t, 95)
                            : trial_one_in(t, 4) ? 8 + t->length / 32 * 8
                                                 : 2 + t->length;
    qnt_layer_spec spec = {.input_channels = channels, .output_channels = channels, .groups = channels};
    spec.kernel[0] = spec.kernel[1] = trial_one_in(t, 4) ? 5 : 3;
    if (trial_one_in(t, 3)) {
        spec.kernel[0] = 1 + trial_below(t, 4);
        spec.kernel[1] = 1 + trial_below(t, 7);
    }
    const size_t rows = long_row ? 1 : 1 + trial_below(t, 2);
    const size_t columns = long_row ? t->length / channels / (t->length > 6000 ? 2 : 4)
                                    : 1 + trial_below(t, channels < 70 ? 9 : 3);
    layer_convolve(t, &spec, rows, columns, 2);
}

/* The options that choose a calibration method, for every command that has them. */
#ifndef QNT_CLI_CALIBRATE_METHOD_H
#define QNT_CLI_CALIBRATE_METHOD_H

#include "cli/common/options.h"
#include "quantkern/calibrate.h"

/* Start it zeroed. */
typedef struct method_options {
    qnt_calibration given; /* percentile, alpha and bins stay 0 unless given */
    bool has_method, has_rule;
} method_options;

cli_parser parse_method, parse_percentile, parse_rule, parse_alpha, parse_bins; /* method_options */

/* Rows for a table of cli_option. `options` points to a method_options. */
/* clang-format off */
#define METHOD_OPTIONS(options)                                                                             \
    {"--method", "M", "minmax (the default), moving-average, percentile, entropy or mse", parse_method,     \
     (options)},                                                                                            \
    {"--percentile", "P", "for percentile: 50 to 100 (default 99.99)", parse_percentile, (options)},        \
    {"--rule", "R", "for percentile: histogram (the default), or nearest or outward, which are exact but "  \
     "keep every value in memory", parse_rule, (options)},                                                  \
    {"--alpha", "A", "for moving-average: the newest batch's weight, above 0 and at most 1 (default 0.01)", \
     parse_alpha, (options)},                                                                               \
    {"--bins", "N", "for entropy: the bins searched, at most 65536 (default 2048)", parse_bins, (options)}
/* clang-format on */

/* Whether any of those options was given. */
bool method_options_given(const method_options *options);

/* Refuses options that would do nothing with this method and type of codes. */
bool method_options_check(const method_options *options, qnt_type type, failure *why);

/* A valid calibration per tensor, with defaults filled in. Without --method, another of the options implies
 * its method. */
qnt_calibration method_options_resolve(const method_options *options);

#endif

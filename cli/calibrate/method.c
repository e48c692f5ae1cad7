#include "cli/calibrate/method.h"

#include "formats/calibration/names.h"

bool parse_method(const char *text, void *target, failure *why) {
    method_options *options = target;
    cli_choice choice = {calibration_method_names, 0};
    options->has_method = parse_choice(text, &choice, why);
    options->given.method = (qnt_method)choice.index;
    return options->has_method;
}

bool parse_rule(const char *text, void *target, failure *why) {
    method_options *options = target;
    cli_choice choice = {calibration_rule_names, 0};
    options->has_rule = parse_choice(text, &choice, why);
    options->given.rule = (qnt_percentile_rule)choice.index;
    return options->has_rule;
}

bool parse_percentile(const char *text, void *target, failure *why) {
    double *percentile = &((method_options *)target)->given.percentile;
    return (parse_double(text, percentile, why) && *percentile >= 50 && *percentile <= 100) ||
           failed(why, "expected a number from 50 to 100");
}

bool parse_alpha(const char *text, void *target, failure *why) {
    double *alpha = &((method_options *)target)->given.alpha;
    return (parse_double(text, alpha, why) && *alpha > 0 && *alpha <= 1) ||
           failed(why, "expected a number above 0 and at most 1");
}

bool parse_bins(const char *text, void *target, failure *why) {
    int64_t bins;
    if (!parse_integer_between(text, 1, QNT_MAX_BINS, &bins, why))
        return false;
    ((method_options *)target)->given.bins = (uint32_t)bins;
    return true;
}

bool method_options_given(const method_options *options) {
    return options->has_method || options->has_rule || options->given.percentile != 0 ||
           options->given.alpha != 0 || options->given.bins != 0;
}

/* Settles the method. Gives the name of an option that belongs to another, or NULL. */
static const char *choose_method(const method_options *options, qnt_method *method) {
    const struct {
        const char *name;
        bool given;
        qnt_method method;
    } parameters[] = {
        {"--percentile", options->given.percentile != 0, QNT_METHOD_PERCENTILE},
        {"--rule", options->has_rule, QNT_METHOD_PERCENTILE},
        {"--alpha", options->given.alpha != 0, QNT_METHOD_MOVING_AVERAGE},
        {"--bins", options->given.bins != 0, QNT_METHOD_ENTROPY},
    };
    bool chosen = options->has_method;
    *method = options->given.method;
    for (size_t i = 0; i < sizeof parameters / sizeof *parameters; i++) {
        if (!parameters[i].given)
            continue;
        if (chosen && *method != parameters[i].method)
            return parameters[i].name;
        *method = parameters[i].method;
        chosen = true;
    }
    return NULL;
}

bool method_options_check(const method_options *options, qnt_type type, failure *why) {
    qnt_method method;
    const char *idle = choose_method(options, &method);
    if (idle)
        return failed(why, "%s has no effect on the method %s", idle, calibration_method_names[method]);
    const qnt_type_info *info = qnt_type_describe(type);
    const unsigned long long codes = 1ULL << (info->bits - 1);
    return options->given.bins == 0 || options->given.bins > codes ||
           failed(why, "--bins %u leaves nothing to search: %s needs more than %llu", options->given.bins,
                  info->name, codes);
}

qnt_calibration method_options_resolve(const method_options *options) {
    qnt_calibration calibration = options->given;
    choose_method(options, &calibration.method);
    if (calibration.percentile == 0)
        calibration.percentile = QNT_USUAL_PERCENTILE;
    if (calibration.alpha == 0)
        calibration.alpha = QNT_USUAL_ALPHA;
    return calibration;
}

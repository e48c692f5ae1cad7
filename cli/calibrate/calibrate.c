#include "cli/calibrate/method.h"
#include "cli/calibrate/summary.h"
#include "formats/calibration/names.h"
#include "models/calibration/job.h"

static bool parse_calibrated_type(const char *text, void *target, failure *why) {
    qnt_type *type = target;
    return parse_type_of_kind(text, false, type, why) &&
           (!qnt_type_describe(*type)->block ||
            failed(why, "its blocks choose their own scales, so there is nothing to calibrate"));
}

static bool parse_channel_axis(const char *text, void *target, failure *why) {
    qnt_calibration *calibration = target;
    int64_t axis = 0;
    calibration->per_channel = parse_integer_between(text, -QNT_MAX_RANK, QNT_MAX_RANK - 1, &axis, why);
    calibration->axis = (int32_t)axis;
    return calibration->per_channel;
}

static bool parse_bound(const char *text, void *target, failure *why) {
    return (parse_double(text, target, why) && *(double *)target > 0) ||
           failed(why, "expected a number above 0");
}

static int calibrate(calibrate_settings *settings, const method_options *method, int scheme, bool json) {
    const qnt_type_info *info = qnt_type_describe(settings->encoding.type);
    const qnt_scheme usual = info->min < 0 ? QNT_SYMMETRIC : QNT_ASYMMETRIC;
    settings->encoding.scheme = scheme < 0 ? usual : (qnt_scheme)scheme;
    if (info->kind != QNT_KIND_INTEGER && settings->encoding.scheme != QNT_SYMMETRIC)
        return cli_error("%s has no zero point, so its scheme is always symmetric", info->name);
    failure why;
    if (!method_options_check(method, settings->encoding.type, &why))
        return cli_fail(&why);
    settings->method_given = method_options_given(method);
    settings->calibration = method_options_resolve(method);
    json_t *table = calibrate_files(settings, &why);
    if (!table)
        return cli_fail(&why);
    if (json)
        return cli_print_json(table);
    const int status = print_calibration_summary(table);
    json_decref(table);
    return status;
}

static int run(int argc, char **argv) {
    calibrate_settings settings = {.encoding.type = QNT_INT8, .warn = cli_warn};
    method_options method = {0};
    cli_choice scheme = {calibration_scheme_names, -1};
    const cli_option options[] = {
        {"-o, --output", "FILE", "write the table as JSON, for 'quantize --calibration'", parse_text,
         &settings.table_path},
        {"--state", "FILE", "save the observers, to merge with others or carry on later", parse_text,
         &settings.state_path},
        {"--force", NULL, "let an output replace a state that this run reads", parse_flag, &settings.force},
        METHOD_OPTIONS(&method),
        {"--type", "T", "the codes that the ranges are for (default int8)", parse_calibrated_type,
         &settings.encoding.type},
        {"--scheme", "S", "symmetric (the default for signed types) or asymmetric (for unsigned ones)",
         parse_choice, &scheme},
        {"--axis", "N", "a range for each index along axis N; negative counts from the end",
         parse_channel_axis, &method.given},
        {"--include", "GLOB", "only tensors that match; may be repeated", parse_list, &settings.include},
        {"--exclude", "GLOB", "leave out tensors that match; may be repeated", parse_list, &settings.exclude},
        {"--ignore-beyond", "X", "skip values of magnitude X or more, such as a mask's -1e9", parse_bound,
         &settings.ignore_beyond},
        {"--keep-outliers", NULL, "accept a range that a mask or a far outlier has set", parse_flag,
         &settings.keep_outliers},
        {"--threads", "N", "default: one for each CPU", parse_threads, &settings.workers},
        {0},
    };
    cli_arguments arguments;
    if (cli_parse(&calibrate_command, options, argc, argv, &arguments)) {
        settings.operands = (string_list){(const char **)arguments.operands, arguments.operand_count};
        arguments.exit_status = calibrate(&settings, &method, scheme.index, arguments.json);
    }
    string_list_free(&settings.include);
    string_list_free(&settings.exclude);
    return arguments.exit_status;
}

const cli_command calibrate_command = {
    .name = "calibrate",
    .summary = "Choose each tensor's range from many batches",
    .synopsis = "BATCH... [OPTION...]",
    .details =
        "A BATCH is an .npy, .npz or .safetensors file, a file written by --state, or a folder of either,\n"
        "read in natural order (2 before 10). Tensors are matched by name; an .npy file's is called x. NaNs\n"
        "and infinities are skipped and counted. Except for the moving average, the order and size of\n"
        "batches do not matter. With states, the method and axis default to theirs.",
    .example = "quantkern calibrate activations/ --method percentile --type uint8 -o table.json\n"
               "quantkern calibrate first/ --method entropy --state first.state\n"
               "quantkern calibrate first.state second.state -o table.json",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .run = run,
};

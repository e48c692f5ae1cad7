#include "cli/quantize/encode.h"
#include "cli/quantize/plan.h"
#include "cli/quantize/report.h"

extern const cli_command quantize_command;

typedef struct quantize_request {
    quantize_settings settings;
    const char *output;
    size_t workers;
    bool dry_run;
} quantize_request;

/* An .npy file has room for codes only, and the table shows no more than one scale. */
static void warn_of_lost_params(const conversion *work, const quantize_settings *settings) {
    const bool known_to_user = settings->source == PARAMS_GIVEN || settings->source == PARAMS_FROM_TABLE;
    if (known_to_user || qnt_type_describe(settings->encoding.type)->kind == QNT_KIND_SELF_SCALED)
        return;
    for (const tensor_job *job = work->jobs; job < work->jobs + work->job_count; job++)
        if (job->form.encoding.granularity != QNT_PER_TENSOR)
            cli_warn(
                "%s holds the codes but not their scales; --json lists those, and .safetensors stores them",
                work->output_path);
}

static int quantize(quantize_request *request, const cli_arguments *arguments) {
    if (!request->output && !request->dry_run)
        return cli_usage_error(&quantize_command, "-o OUT is missing; --dry-run reports without writing");
    failure why;
    conversion work = {0};
    bool ok = settings_resolve(&request->settings, &why) &&
              conversion_open(&work, arguments->operands[0], request->output, request->dry_run, &why) &&
              plan_quantization(&work, &request->settings, &why);
    const encode_context context = {.settings = &request->settings,
                                    .only_tensor = work.job_count == 1,
                                    .to_npy = work.target.is_npy,
                                    .list_params = work.target.is_npy && arguments->json};
    ok = ok && conversion_run(&work, encode_tensor, &context, request->workers, &why);
    if (ok && context.to_npy && !context.list_params)
        warn_of_lost_params(&work, &request->settings);
    const int status = ok ? print_report(&work, ACTION_QUANTIZE, arguments->json) : cli_fail(&why);
    conversion_close(&work);
    return status;
}

static int run(int argc, char **argv) {
    quantize_request request = {0};
    quantize_settings *settings = &request.settings;
    const cli_option options[] = {
        {"-o, --output", "OUT",
         "a .safetensors file; an .npy file for one tensor's codes; or, for a sharded input, an index or a "
         "folder",
         parse_text, &request.output},
        {"--type", "T",
         "int8 (the default), uint8, int16, uint16, int32, int4, uint4, int2, uint2, float8_e4m3fn, "
         "float8_e5m2, float4_e2m1fn, mxfp8, mxfp4, q8_0 or q4_0",
         parse_code_type, settings},
        {"--scheme", "S", "symmetric (the default for signed types) or asymmetric (for unsigned ones)",
         parse_code_scheme, settings},
        {"--axis", "[GLOB=]N",
         "a scale for each index along axis N; negative counts from the end. With GLOB, for the tensors that "
         "match; may be repeated",
         parse_axis_rule, settings},
        {"--block", "N", "a scale for each N indices along the axis (default: the last)", parse_count,
         &settings->encoding.block},
        {"--scale", "S|FILE.npy",
         "use this scale, or one from the file for each channel or block, and the type's whole range",
         parse_text, &settings->scales.text},
        {"--zero-point", "Z|FILE.npy", "with --scale (default 0)", parse_text, &settings->zero_points.text},
        METHOD_OPTIONS(&settings->method),
        {"--calibration", "FILE", "take ranges from a table that 'quantkern calibrate -o' wrote", parse_text,
         &settings->table_path},
        {"--ties", "even|away", "where halves round (default even)", parse_ties, settings},
        {"--reciprocal", NULL, "multiply by 1/scale instead of dividing by the scale", parse_flag,
         &settings->encoding.reciprocal},
        {"--include", "GLOB", "quantize only tensors that match; may be repeated", parse_list,
         &settings->include},
        {"--exclude", "GLOB", "copy tensors that match; may be repeated", parse_list, &settings->exclude},
        {"--threads", "N", "default: one for each CPU", parse_threads, &request.workers},
        {"--dry-run", NULL, "report ranges, errors and sizes, and write nothing", parse_flag,
         &request.dry_run},
        {0},
    };
    cli_arguments arguments;
    const int status = cli_parse(&quantize_command, options, argc, argv, &arguments)
                           ? quantize(&request, &arguments)
                           : arguments.exit_status;
    settings_free(settings);
    return status;
}

const cli_command quantize_command = {
    .name = "quantize",
    .summary = "Quantize the tensors of a file, and report the error",
    .synopsis = "IN -o OUT [OPTION...]",
    .details =
        "IN is an .npy, .npz or .safetensors file, or the *.safetensors.index.json of a sharded checkpoint.\n"
        "A file's only tensor is always quantized. Of several, the floating ones of rank 2 or more are,\n"
        "and the rest are copied.",
    .example = "quantkern quantize model.safetensors -o int8.safetensors --axis 0\n"
               "quantkern quantize model.safetensors -o int4.safetensors --type int4 --block 32 --exclude "
               "'*embed*'\n"
               "quantkern quantize x.npy -o codes.npy --type uint8 --scale 0.05 --zero-point 128",
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};

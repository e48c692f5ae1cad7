#include <inttypes.h>

#include "cli/calibrate/method.h"
#include "cli/quantize/parsers.h"
#include "cli/quantize/report.h"
#include "cli/quantize/tally.h"
#include "formats/tensors/gguf.h"
#include "models/checkpoint/encode.h"
#include "models/checkpoint/plan.h"
#include "models/gguf/plan.h"
#include "models/gguf/rows.h"

typedef struct quantize_options {
    conversion_request request;
    const char *type; /* of codes, or a preset: the input tells which */
    quantize_settings settings;
    gguf_settings gguf;
    method_options method;
    bool verbose;
} quantize_options;

static int report(const conversion *work, bool as_json, bool verbose) {
    /* Only scales that the user gave let these through. */
    const uint64_t non_finite = count_all(work).accuracy.non_finite;
    if (non_finite > 0)
        cli_warn("%s: %" PRIu64 " values are NaN or infinite, and may not come back as such",
                 work->source.path, non_finite);
    return as_json ? cli_print_json(report_as_json(work, ACTION_QUANTIZE))
                   : print_report(work, ACTION_QUANTIZE, verbose);
}

static bool has_checkpoint_options(const quantize_settings *given) {
    return given->has_scheme || given->has_method || given->per_tensor || given->axis_rule_count ||
           given->encoding.block || given->encoding.ties || given->encoding.reciprocal ||
           given->scales.text || given->zero_points.text || given->table_path || given->include.count ||
           given->exclude.count;
}

static bool has_gguf_options(const gguf_settings *given) {
    return given->imatrix_path || given->pure || given->leave_output || given->allow_requantize ||
           given->output_type.given || given->embedding_type.given || given->patterns;
}

static bool quantize_gguf(conversion *work, quantize_options *given, failure *why) {
    if (has_checkpoint_options(&given->settings))
        return failed(why,
                      "a GGUF model gets its scales from the preset, so options such as --axis, --method and "
                      "--include do not apply; --tensor-type gives some tensors another type");
    given->gguf.preset = preset_named(given->type ? given->type : "Q8_0");
    if (!given->gguf.preset)
        return failed(why, "--type '%s': %s", given->type, list_presets("the presets for GGUF are").text);
    return plan_gguf(work, &given->gguf, why) &&
           conversion_run(work, convert_rows, &given->gguf.importance, why);
}

static bool quantize_checkpoint(conversion *work, quantize_options *given, failure *why) {
    quantize_settings *settings = &given->settings;
    if (has_gguf_options(&given->gguf) || given->request.keep_split)
        return failed(why,
                      "options such as --imatrix, --pure and --tensor-type are for a GGUF input and output");
    settings->has_type = given->type != NULL;
    if (given->type && !parse_type_of_kind(given->type, false, &settings->encoding.type, why))
        return failed_in(why, "--type '%s'", given->type);
    return settings_resolve(settings, why) &&
           method_options_check(&given->method, settings->encoding.type, why) &&
           plan_quantization(work, settings, why) && conversion_run(work, encode_tensor, settings, why);
}

static int quantize(quantize_options *given, const cli_arguments *arguments) {
    conversion_request *request = &given->request;
    quantize_settings *settings = &given->settings;
    if (!request->output && !request->dry_run)
        return cli_usage_error(&quantize_command, "-o OUT is missing; --dry-run reports without writing");
    request->input = arguments->operands[0];
    request->more_inputs[0] = settings->scales.text;
    request->more_inputs[1] = settings->zero_points.text;
    request->more_inputs[2] = settings->table_path;
    request->more_inputs[3] = given->gguf.imatrix_path;
    settings->has_method = method_options_given(&given->method);
    settings->lists_params = arguments->json;
    settings->calibration = method_options_resolve(&given->method);
    failure why;
    conversion work = {0};
    const bool ok =
        conversion_open(&work, request, &why) &&
        (work.target.container == &gguf_container ? quantize_gguf : quantize_checkpoint)(&work, given, &why);
    const int status = ok ? report(&work, arguments->json, given->verbose) : cli_fail(&why);
    conversion_close(&work);
    return status;
}

static int run(int argc, char **argv) {
    quantize_options given = {0};
    quantize_settings *settings = &given.settings;
    gguf_settings *gguf = &given.gguf;
    const option_text types = list_types("by default int8; one of:", false);
    const option_text gguf_types = list_presets("for a GGUF file, by default Q8_0; one of:");
    const cli_option options[] = {
        {"-o, --output", "OUT",
         "a folder for a whole model; a .gguf or .safetensors file; an index; or an .npy file for one "
         "tensor's codes",
         parse_text, &given.request.output},
        {"--type", "T", types.text, parse_text, &given.type},
        {"--scheme", "S", "symmetric (the default for signed types) or asymmetric (for unsigned ones)",
         parse_code_scheme, settings},
        {"--axis", "[GLOB=]N",
         "a scale for each index along axis N; negative counts from the end. With GLOB, for the tensors that "
         "match; may be repeated",
         parse_axis_rule, settings},
        {"--block", "N",
         "a scale for each N indices along the axis (default: a weight's inputs, or else the last)",
         parse_count, &settings->encoding.block},
        {"--per-tensor", NULL, "one scale for a whole weight, which damages most models", parse_flag,
         &settings->per_tensor},
        {"--scale", "S|FILE.npy",
         "use this scale, or one from the file for each channel or block, and the type's whole range",
         parse_text, &settings->scales.text},
        {"--zero-point", "Z|FILE.npy", "with --scale (default 0)", parse_text, &settings->zero_points.text},
        METHOD_OPTIONS(&given.method),
        {"--calibration", "FILE", "take ranges from a table that 'quantkern calibrate -o' wrote", parse_text,
         &settings->table_path},
        {"--ties", "even|away", "where halves round (default even)", parse_ties, settings},
        {"--reciprocal", NULL, "multiply by 1/scale instead of dividing by the scale", parse_flag,
         &settings->encoding.reciprocal},
        {"--include", "GLOB",
         "quantize only tensors that match, even an embedding if GLOB matches no ordinary weight; may be "
         "repeated",
         parse_list, &settings->include},
        {"--exclude", "GLOB", "copy tensors that match; may be repeated", parse_list, &settings->exclude},
        {"--type", "PRESET", gguf_types.text, parse_text, &given.type},
        {"--imatrix", "FILE", "for GGUF: the importance matrix that llama-imatrix wrote", parse_text,
         &gguf->imatrix_path},
        {"--pure", NULL, "for GGUF: give every matrix the preset's main type", parse_flag, &gguf->pure},
        {"--leave-output-tensor", NULL, "for GGUF: copy output.weight", parse_flag, &gguf->leave_output},
        {"--output-tensor-type", "T", "for GGUF: the output layer's type, such as q8_0 or f16",
         parse_ggml_type, &gguf->output_type},
        {"--token-embedding-type", "T", "for GGUF: the embedding's type", parse_ggml_type,
         &gguf->embedding_type},
        {"--tensor-type", "REGEX=T", "for GGUF: the type of tensors that match; the first match wins",
         parse_type_pattern, &gguf->patterns},
        {"--allow-requantize", NULL, "for GGUF: take tensors that are quantized already", parse_flag,
         &gguf->allow_requantize},
        {"--keep-split", NULL, "for GGUF: write a shard for each of the input's", parse_flag,
         &given.request.keep_split},
        {"--threads", "N", "default: one for each CPU", parse_threads, &given.request.threads},
        {"--dry-run", NULL, "report ranges, errors and sizes, and write nothing", parse_flag,
         &given.request.dry_run},
        {"--force", NULL, "let the output replace an input", parse_flag, &given.request.force},
        {"--verbose", NULL, "report every tensor", parse_flag, &given.verbose},
        {0},
    };
    cli_arguments arguments;
    const int status = cli_parse(&quantize_command, options, argc, argv, &arguments)
                           ? quantize(&given, &arguments)
                           : arguments.exit_status;
    settings_free(settings);
    gguf_settings_free(gguf);
    return status;
}

const cli_command quantize_command = {
    .name = "quantize",
    .summary = "Quantize a model or a tensor, and report the error",
    .synopsis = "IN -o OUT [OPTION...]",
    .details =
        "IN is a model folder, the index of a sharded checkpoint, or an .npy, .npz or .safetensors file.\n"
        "A model's weights get a scale for each output channel, or under 8 bits for each 32 inputs.\n"
        "Embeddings and output layers keep 8 bits. Masks, routers, vectors and whatever the round trip\n"
        "would ruin are copied. A file's only tensor gets one scale.\n"
        "A folder of a usual architecture becomes one that transformers loads, if the type is int8, int4,\n"
        "uint4 or float8_e4m3fn.\n"
        "IN may also be a GGUF file, and OUT is then the file that llama-quantize would write.",
    .example = "quantkern quantize my-model -o my-model-int8\n"
               "quantkern quantize model.safetensors -o int4.safetensors --type int4\n"
               "quantkern quantize f16.gguf -o q4.gguf --type Q4_K_M --imatrix imatrix.gguf\n"
               "quantkern quantize x.npy -o codes.npy --type uint8 --scale 0.05 --zero-point 128",
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};

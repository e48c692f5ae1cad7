#include "cli/common/options.h"
#include "cli/quantize/report.h"
#include "models/checkpoint/decode.h"
#include "models/checkpoint/restore.h"

static bool parse_real_element(const char *text, void *target, failure *why) {
    qnt_type type;
    if (!parse_type_of_kind(text, true, &type, why))
        return false;
    *(const element_type **)target = element_from_library(type);
    return true;
}

static int run(int argc, char **argv) {
    conversion_request request = {.restores = true};
    const element_type *wanted = NULL;
    bool verbose = false;
    const cli_option options[] = {
        {"-o, --output", "OUT",
         "a folder for a whole model; a .gguf or .safetensors file; an index; or an .npy file for one tensor",
         parse_text, &request.output},
        {"--type", "T",
         "float32, float16, bfloat16 or float64 (default: each tensor's original type; float32 for GGUF)",
         parse_real_element, &wanted},
        {"--threads", "N", "default: one for each CPU", parse_threads, &request.threads},
        {"--force", NULL, "let the output replace an input", parse_flag, &request.force},
        {"--verbose", NULL, "report every tensor", parse_flag, &verbose},
        {0},
    };
    cli_arguments arguments;
    if (!cli_parse(&dequantize_command, options, argc, argv, &arguments))
        return arguments.exit_status;
    if (!request.output)
        return cli_usage_error(&dequantize_command, "-o OUT is missing");
    request.input = arguments.operands[0];

    failure why;
    conversion work;
    const bool ok = conversion_open(&work, &request, &why) && plan_restoring(&work, wanted, &why) &&
                    conversion_run(&work, decode_tensor, wanted, &why);
    const int status = !ok              ? cli_fail(&why)
                       : arguments.json ? cli_print_json(report_as_json(&work, ACTION_DEQUANTIZE))
                                        : print_report(&work, ACTION_DEQUANTIZE, verbose);
    conversion_close(&work);
    return status;
}

const cli_command dequantize_command = {
    .name = "dequantize",
    .summary = "Turn a quantized model or file back into floats",
    .synopsis = "IN -o OUT [OPTION...]",
    .details =
        "IN is a folder, an index or a .safetensors file that 'quantkern quantize' wrote, or a GGUF file.\n"
        "Tensors that are not quantized are copied.",
    .example = "quantkern dequantize my-model-int8 -o my-model-restored",
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};

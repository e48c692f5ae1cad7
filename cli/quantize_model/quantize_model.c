#include "cli/common/options.h"
#include "cli/quantize_model/report.h"
#include "cli/quantize_model/tensor_list.h"

typedef struct model_options {
    mnn_request request;
    bool list_tensors, verbose, json;
} model_options;

static int perform(mnn_job *job, const model_options *given) {
    failure why;
    if (given->list_tensors)
        return mnn_job_list_tensors(job, given->request.input, &why)
                   ? print_tensor_list(&job->plan, given->json)
                   : cli_fail(&why);
    if (!mnn_job_quantize(job, &given->request, &why))
        return cli_fail(&why);
    return print_model_report(job, given->json, given->verbose);
}

static const char *find_usage_fault(const model_options *given) {
    const mnn_request *request = &given->request;
    if (given->list_tensors + (request->params != NULL) + (request->calibration != NULL) != 1)
        return "give exactly one of --list-tensors, --params and --calibration";
    if (given->list_tensors)
        return request->output || request->force || given->verbose
                   ? "--list-tensors prints to stdout and takes no -o, --force or --verbose"
                   : NULL;
    if (given->verbose && given->json)
        return "--verbose does nothing with --json, which holds every layer";
    return request->output ? NULL : "name the file to write with -o";
}

static int run(int argc, char **argv) {
    model_options given = {0};
    const cli_option options[] = {
        {"--list-tensors", NULL, "print the names of the tensors to calibrate", parse_flag,
         &given.list_tensors},
        {"--calibration", "FILE", "take activation ranges from a table of 'quantkern calibrate'", parse_text,
         (void *)&given.request.calibration},
        {"--params", "FILE", "take all parameters from MNN's compression file, binary or JSON", parse_text,
         (void *)&given.request.params},
        {"-o, --output", "OUT.mnn", "the model to write", parse_text, (void *)&given.request.output},
        {"--force", NULL, "write even over an input, or a model that MNN will compute wrongly", parse_flag,
         &given.request.force},
        {"--verbose", NULL, "list every convolution, and every op that is fenced off from int8", parse_flag,
         &given.verbose},
        {0}};
    cli_arguments arguments;
    if (!cli_parse(&quantize_model_command, options, argc, argv, &arguments))
        return arguments.exit_status;
    given.request.input = arguments.operands[0];
    given.json = arguments.json;
    const char *fault = find_usage_fault(&given);
    if (fault)
        return cli_usage_error(&quantize_model_command, "%s", fault);
    mnn_job job = {0};
    const int status = perform(&job, &given);
    mnn_job_free(&job);
    return status;
}

const cli_command quantize_model_command = {
    .name = "quantize-model",
    .summary = "Quantize a float MNN model's convolutions to int8",
    .synopsis = "IN.mnn (--list-tensors | (--params FILE | --calibration FILE) -o OUT.mnn)",
    .details = "scripts/mnn-activations runs the float model and saves the listed tensors for 'quantkern "
               "calibrate'.\nscripts/mnn-compare checks the result against the float model.",
    .example = "quantkern quantize-model float.mnn --list-tensors\n"
               "quantkern quantize-model float.mnn --calibration ranges.json -o int8.mnn",
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};

#include <stdlib.h>

#include "cli/common/options.h"
#include "cli/quantize_model/report.h"
#include "cli/quantize_model/tensor_list.h"
#include "formats/mnn/from_params.h"
#include "formats/mnn/from_ranges.h"
#include "support/output.h"

extern const cli_command quantize_model_command;

typedef struct model_request {
    const char *input, *output, *params, *calibration;
    bool list_tensors, json;
} model_request;

/* Zero holds nothing. */
typedef struct model_job {
    input_file file;
    mnn_model model;
    mnn_plan plan;
    mnn_params params;
    calibration_table table;
    mnn_result result;
} model_job;

static void free_job(model_job *job) {
    free(job->result.bytes);
    mnn_plan_free(&job->plan);
    calibration_table_free(&job->table);
    mnn_params_free(&job->params);
    mnn_model_free(&job->model);
    input_close(&job->file);
}

static const mnn_layer *first_convertible(const mnn_plan *plan) {
    for (size_t i = 0; i < plan->layer_count; i++)
        if (!plan->layers[i].skipped)
            return &plan->layers[i];
    return NULL;
}

static bool check_convertible(const mnn_plan *plan, failure *why) {
    if (plan->layer_count == 0)
        return failed(why, "the model has no convolutions");
    return first_convertible(plan) ||
           failed(why, "the model has no convolution that can be converted; for example '%s': %s",
                  plan->layers[0].name, layer_skip_reason(&plan->layers[0]).message);
}

static bool open_model(model_job *job, const char *path, failure *why) {
    if (!input_open(&job->file, path, why))
        return false;
    return (mnn_model_read(&job->model, &job->file, why) && mnn_plan_start(&job->plan, &job->model, why) &&
            check_convertible(&job->plan, why)) ||
           failed_in(why, "%s", path);
}

static bool decide(model_job *job, const model_request *request, failure *why) {
    const mnn_layer *example = first_convertible(&job->plan);
    const char *path = request->params ? request->params : request->calibration;
    if (request->params) {
        if (!mnn_params_read_file(&job->params, path, why))
            return false;
        if (!mnn_plan_from_params(&job->plan, &job->params, why))
            return failed_in(why, "%s", path);
        if (job->params.pipeline->for_guide)
            return failed(why, "%s: for_guide is true, which tells MNN to quantize nothing", path);
    } else {
        if (!calibration_table_read(&job->table, path, why))
            return false;
        if (!mnn_plan_from_ranges(&job->plan, &job->table, why))
            return failed_in(why, "%s", request->input);
    }
    return job->plan.converted_count > 0 ||
           failed(
               why,
               "%s: it matches no layer of %s; for example '%s': %s. --list-tensors shows the model's names",
               path, request->input, example->name, layer_skip_reason(example).message);
}

static int perform(model_job *job, const model_request *request) {
    failure why;
    if (!open_model(job, request->input, &why))
        return cli_fail(&why);
    if (request->list_tensors)
        return mnn_mark_tensors_to_calibrate(&job->plan, &why) ? print_tensor_list(&job->plan, request->json)
                                                               : cli_fail(&why);
    if (!decide(job, request, &why))
        return cli_fail(&why);
    if (!mnn_write(&job->plan, &job->result, &why))
        return cli_error("%s: %s", request->input, why.message);
    if (!output_save(request->output, job->result.bytes, job->result.size, &why))
        return cli_fail(&why);
    return print_model_report(&job->plan, &job->result, request->json);
}

static const char *find_usage_fault(const model_request *request) {
    if (request->list_tensors + (request->params != NULL) + (request->calibration != NULL) != 1)
        return "give exactly one of --list-tensors, --params and --calibration";
    if (request->list_tensors)
        return request->output ? "--list-tensors prints to stdout and takes no -o" : NULL;
    return request->output ? NULL : "name the file to write with -o";
}

static int run(int argc, char **argv) {
    model_request request = {0};
    const cli_option options[] = {
        {"--list-tensors", NULL, "print the names of the tensors to calibrate", parse_flag,
         &request.list_tensors},
        {"--calibration", "FILE", "take activation ranges from a table of 'quantkern calibrate'", parse_text,
         (void *)&request.calibration},
        {"--params", "FILE", "take all parameters from MNN's compression file, binary or JSON", parse_text,
         (void *)&request.params},
        {"-o, --output", "OUT.mnn", "the model to write", parse_text, (void *)&request.output},
        {0}};
    cli_arguments arguments;
    if (!cli_parse(&quantize_model_command, options, argc, argv, &arguments))
        return arguments.exit_status;
    request.input = arguments.operands[0];
    request.json = arguments.json;
    const char *fault = find_usage_fault(&request);
    if (fault)
        return cli_usage_error(&quantize_model_command, "%s", fault);
    model_job job = {0};
    const int status = perform(&job, &request);
    free_job(&job);
    return status;
}

const cli_command quantize_model_command = {
    .name = "quantize-model",
    .summary = "Quantize a float MNN model's convolutions to int8",
    .synopsis = "IN.mnn (--list-tensors | (--params FILE | --calibration FILE) -o OUT.mnn)",
    .details = "scripts/mnn-activations runs the float model and saves the listed tensors for 'quantkern "
               "calibrate'.",
    .example = "quantkern quantize-model float.mnn --list-tensors\n"
               "quantkern quantize-model float.mnn --calibration ranges.json -o int8.mnn",
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};

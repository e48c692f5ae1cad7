#include "models/mnn/job.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "models/mnn/from_params.h"
#include "models/mnn/from_ranges.h"
#include "models/mnn/hazards.h"
#include "support/output.h"
#include "support/overwrite.h"

void mnn_job_free(mnn_job *job) {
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
                  plan->layers[0].name, mnn_skip_reason(&plan->layers[0]).message);
}

static bool open_model(mnn_job *job, const char *path, failure *why) {
    if (!input_open(&job->file, path, why))
        return false;
    return (mnn_model_read(&job->model, &job->file, why) && mnn_plan_start(&job->plan, &job->model, why) &&
            check_convertible(&job->plan, why)) ||
           failed_in(why, "%s", path);
}

bool mnn_job_list_tensors(mnn_job *job, const char *path, failure *why) {
    return open_model(job, path, why) && mnn_mark_tensors_to_calibrate(&job->plan, why);
}

static bool check_output(const mnn_request *request, failure *why) {
    static const char *const other_formats[] = {".gguf", ".json",        ".npy",   ".npz",
                                                ".onnx", ".safetensors", ".tflite"};
    const char *suffix = strrchr(request->output, '.');
    for (size_t i = 0; suffix && i < sizeof other_formats / sizeof *other_formats; i++)
        if (strcasecmp(suffix, other_formats[i]) == 0)
            return failed(why, "%s: the output is an MNN model, not a %s file", request->output, suffix);
    const char *inputs[] = {request->input, request->params, request->calibration};
    return request->force ||
           outputs_spare_inputs(&request->output, 1, inputs, sizeof inputs / sizeof *inputs, why);
}

static bool decide_by_params(mnn_job *job, const mnn_request *request, failure *why) {
    if (!mnn_params_read_file(&job->params, request->params, why))
        return false;
    if (!mnn_plan_from_params(&job->plan, &job->params, why))
        return failed_in(why, "%s", request->params);
    if (job->params.pipeline->for_guide)
        return failed(why, "%s: for_guide is true, which tells MNN to quantize nothing", request->params);
    failure hazard;
    return mnn_check_hazards(&job->plan, request->force, &hazard) ||
           failed(why, "%.400s: %.1400s. --calibration avoids that; --force writes the model all the same",
                  request->params, hazard.message);
}

static bool decide_by_ranges(mnn_job *job, const mnn_request *request, failure *why) {
    return calibration_table_read(&job->table, request->calibration, why) &&
           (mnn_plan_from_ranges(&job->plan, &job->table, why) || failed_in(why, "%s", request->input));
}

static bool decide(mnn_job *job, const mnn_request *request, failure *why) {
    const mnn_layer *example = first_convertible(&job->plan);
    if (!(request->params ? decide_by_params : decide_by_ranges)(job, request, why))
        return false;
    return job->plan.converted_count > 0 ||
           failed(why, "%s: it %s no layer of %s; for example '%s': %s%s",
                  request->params ? request->params : request->calibration,
                  request->params ? "matches" : "suits", request->input, example->name,
                  mnn_skip_reason(example).message,
                  request->params || !calibration_table_find(&job->table, example->skipped_for)
                      ? ". --list-tensors shows the model's names"
                      : "");
}

/* The weights are read once, so this is known only when they have been rounded. */
static bool check_weights(mnn_plan *plan, bool force, failure *why) {
    for (const mnn_layer *layer = plan->layers; layer < plan->layers + plan->layer_count; layer++) {
        if (layer->error.non_finite == 0)
            continue;
        failed(why, "convolution '%s' has %zu NaN or infinite weights, which --force turns into 0 or a limit",
               layer->name, layer->error.non_finite);
        if (!force)
            return false;
        mnn_plan_warn(plan, "%s", why->message);
    }
    return true;
}

bool mnn_job_quantize(mnn_job *job, const mnn_request *request, failure *why) {
    if (!check_output(request, why) || !open_model(job, request->input, why) || !decide(job, request, why))
        return false;
    if (!mnn_write(&job->plan, &job->result, why) || !check_weights(&job->plan, request->force, why))
        return failed_in(why, "%s", request->input);
    return output_save(request->output, job->result.bytes, job->result.size, why);
}

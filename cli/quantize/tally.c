#include "cli/quantize/tally.h"

void count_job(tally *total, const tensor_job *job) {
    if (job->action == ACTION_SKIP)
        return;
    uint64_t bytes_in = 0;
    uint64_t bytes_out = 0;
    for (size_t part = 0; part < PART_COUNT; part++) {
        bytes_in += job->inputs[part] ? job->inputs[part]->size : 0;
        bytes_out += part < job->output_count ? slot_size(&job->outputs[part]) : 0;
    }
    total->bytes_in += bytes_in;
    total->bytes_out += bytes_out;
    if (job->action == ACTION_COPY) {
        total->copied++;
        return;
    }
    total->converted++;
    total->coded_elements += shape_count(&job->form.shape);
    total->coded_bytes += job->action == ACTION_QUANTIZE ? bytes_out : bytes_in;
    accuracy_add(&total->accuracy, &job->accuracy);
    if (job->accuracy.noise > 0 &&
        (!total->worst || accuracy_sqnr(&job->accuracy) < accuracy_sqnr(&total->worst->accuracy)))
        total->worst = job;
}

tally count_all(const conversion *work) {
    tally total = {0};
    for (size_t i = 0; i < work->job_count; i++)
        count_job(&total, &work->jobs[i]);
    return total;
}

double bits_per_weight(const tally *total) {
    return 8 * (double)total->coded_bytes / (double)total->coded_elements;
}

const char *action_name(job_action action) {
    return action == ACTION_COPY ? "copied" : action == ACTION_QUANTIZE ? "quantized" : "dequantized";
}

const char *type_before(const tensor_job *job) {
    return job->action == ACTION_DEQUANTIZE ? qnt_type_describe(job->form.encoding.type)->name
                                            : job->inputs[0]->element->name;
}

const char *type_after(const tensor_job *job) {
    return job->action == ACTION_QUANTIZE ? qnt_type_describe(job->form.encoding.type)->name
                                          : job->outputs[0].element->name;
}

const tensor_shape *shape_of(const tensor_job *job) {
    return job->action == ACTION_COPY ? &job->inputs[0]->shape : &job->form.shape;
}

#include "cli/quantize/report.h"

#include <math.h>

#include "cli/quantize/tally.h"
#include "support/json.h"

/* Takes over both references. NULL, for a lack of memory, spreads. */
static json_t *joined(json_t *object, json_t *more) {
    if (json_object_update_new(object, more) == 0)
        return object;
    json_decref(object);
    return NULL;
}

static json_t *tally_as_json(const tally *total, job_action action) {
    const accuracy *result = &total->accuracy;
    json_t *fields = json_pack("{s:I, s:I}", "bytes_in", (json_int_t)total->bytes_in, "bytes_out",
                               (json_int_t)total->bytes_out);
    if (action == ACTION_COPY)
        return fields;
    fields = joined(fields,
                    json_pack("{s:o, s:o, s:o, s:I}", "bits_per_weight", json_finite(bits_per_weight(total)),
                              "min", json_finite(result->finite ? result->min : NAN), "max",
                              json_finite(result->finite ? result->max : NAN), "non_finite",
                              (json_int_t)result->non_finite));
    if (action == ACTION_DEQUANTIZE)
        return fields;
    return joined(fields, json_pack("{s:o, s:o, s:o}", "sqnr_db", json_finite(accuracy_sqnr(result)),
                                    "max_error", json_finite(result->largest_error), "clipped",
                                    json_finite(accuracy_clipped_share(result))));
}

static json_t *job_as_json(const tensor_job *job) {
    const qnt_encoding *encoding = &job->form.encoding;
    json_t *fields =
        json_pack("{s:s, s:s*, s:o, s:s, s:s}", "action", action_name(job->action), "reason", job->reason,
                  "shape", shape_to_json(shape_of(job)), "from", type_before(job), "type", type_after(job));
    if (encoding->granularity != QNT_PER_TENSOR)
        fields = joined(fields, json_pack("{s:i}", "axis", encoding->axis));
    if (encoding->granularity == QNT_PER_BLOCK)
        fields = joined(fields, json_pack("{s:I}", "block", (json_int_t)encoding->block));
    if (job->scale != 0)
        fields = joined(fields, json_pack("{s:f, s:i}", "scale", job->scale, "zero_point", job->zero_point));
    if (job->action == ACTION_QUANTIZE && isfinite(job->worst_channel_sqnr))
        fields = joined(fields, json_pack("{s:f}", "worst_channel_db", job->worst_channel_sqnr));
    if (job->unstored_params)
        fields = joined(fields, json_incref(job->unstored_params));
    tally alone = {0};
    count_job(&alone, job);
    return joined(fields, tally_as_json(&alone, job->action));
}

static json_t *left_out_as_json(const conversion *work) {
    const json_t *files = work->target.companions.left_out;
    json_t *texts = work->source.shards[0]->texts;
    json_t *list = texts ? json_copy(texts) : json_array();
    for (size_t i = 0; i < json_array_size(files); i++)
        list = json_appended(list, json_text(json_string_value(json_array_get(files, i))));
    return list;
}

json_t *report_as_json(const conversion *work, job_action action) {
    const tally total = count_all(work);
    json_t *tensors = json_object();
    for (const tensor_job *job = work->jobs; job < work->jobs + work->job_count; job++) {
        if (job->action != ACTION_SKIP &&
            json_object_set_new(tensors, job->outputs[0].name, job_as_json(job)) != 0) {
            json_decref(tensors);
            return NULL;
        }
    }
    json_t *counts = json_pack("{s:I, s:I}", action_name(action), (json_int_t)total.converted, "copied",
                               (json_int_t)total.copied);
    if (action == ACTION_QUANTIZE)
        counts =
            joined(counts, json_pack("{s:s?}", "worst", total.worst ? total.worst->outputs[0].name : NULL));
    return json_pack("{s:s*, s:s*, s:o, s:o, s:o, s:o, s:o}", "layout",
                     work->is_runnable ? "compressed-tensors"
                     : work->obstacle  ? "quantkern"
                                       : NULL,
                     "layout_reason", work->obstacle, "input", json_text(work->source.path), "output",
                     work->request.dry_run ? json_null() : json_text(work->request.output), "left_out",
                     left_out_as_json(work), "tensors", tensors, "total",
                     joined(counts, tally_as_json(&total, action)));
}

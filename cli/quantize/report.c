#include "cli/quantize/report.h"

#include <inttypes.h>
#include <math.h>

#include "cli/common/command.h"
#include "cli/common/table.h"
#include "support/json.h"
#include "support/text.h"

static const char *const action_names[] = {
    [ACTION_COPY] = "copied", [ACTION_QUANTIZE] = "quantized", [ACTION_DEQUANTIZE] = "dequantized"};

/* Sizes are of tensor data, parameters included. */
typedef struct tally {
    size_t converted, copied;
    uint64_t bytes_in, bytes_out;
    uint64_t coded_elements, coded_bytes;
    accuracy accuracy;
} tally;

static void count_job(tally *total, const tensor_job *job) {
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
}

static double bits_per_weight(const tally *total) {
    return 8 * (double)total->coded_bytes / (double)total->coded_elements;
}

static const char *type_before(const tensor_job *job) {
    return job->action == ACTION_DEQUANTIZE ? qnt_type_describe(job->form.encoding.type)->name
                                            : job->inputs[0]->element->name;
}

static const char *type_after(const tensor_job *job) {
    return job->action == ACTION_QUANTIZE ? qnt_type_describe(job->form.encoding.type)->name
                                          : job->outputs[0].element->name;
}

static const tensor_shape *shape_of(const tensor_job *job) {
    return job->action == ACTION_COPY ? &job->inputs[0]->shape : &job->form.shape;
}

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
    return joined(fields,
                  json_pack("{s:o, s:o, s:f}", "sqnr_db", json_finite(accuracy_sqnr(result)), "max_error",
                            json_finite(result->largest_error), "clipped", accuracy_clipped_share(result)));
}

static json_t *job_as_json(const tensor_job *job) {
    const qnt_encoding *encoding = &job->form.encoding;
    json_t *fields =
        json_pack("{s:s, s:s*, s:o, s:s, s:s}", "action", action_names[job->action], "reason", job->reason,
                  "shape", shape_to_json(shape_of(job)), "from", type_before(job), "type", type_after(job));
    if (encoding->granularity != QNT_PER_TENSOR)
        fields = joined(fields, json_pack("{s:i}", "axis", encoding->axis));
    if (encoding->granularity == QNT_PER_BLOCK)
        fields = joined(fields, json_pack("{s:I}", "block", (json_int_t)encoding->block));
    if (job->scale != 0)
        fields = joined(fields, json_pack("{s:f, s:i}", "scale", job->scale, "zero_point", job->zero_point));
    if (job->unstored_params)
        fields = joined(fields, json_incref(job->unstored_params));
    tally alone = {0};
    count_job(&alone, job);
    return joined(fields, tally_as_json(&alone, job->action));
}

static json_t *report_as_json(const conversion *work, const tally *total, job_action action) {
    json_t *tensors = json_object();
    for (const tensor_job *job = work->jobs; job < work->jobs + work->job_count; job++) {
        if (job->action != ACTION_SKIP &&
            json_object_set_new(tensors, job->inputs[0]->name, job_as_json(job)) != 0) {
            json_decref(tensors);
            return NULL;
        }
    }
    json_t *counts = json_pack("{s:I, s:I}", action_names[action], (json_int_t)total->converted, "copied",
                               (json_int_t)total->copied);
    return json_pack("{s:o, s:o, s:o, s:o}", "input", json_text(work->source.path), "output",
                     work->dry_run ? json_null() : json_text(work->output_path), "tensors", tensors, "total",
                     joined(counts, tally_as_json(total, action)));
}

static void number_cell(text_table *table, bool known, int digits, double value, const char *unit) {
    if (known && !isnan(value))
        table_cell(table, "%.*g%s", digits, value, unit);
    else
        table_cell(table, "-");
}

static void note_cell(text_table *table, const tensor_job *job) {
    const qnt_encoding *encoding = &job->form.encoding;
    char note[96] = "";
    if (job->action == ACTION_COPY)
        snprintf(note, sizeof note, "copied%s%s", job->reason ? ": " : "", job->reason ? job->reason : "");
    else if (encoding->granularity == QNT_PER_BLOCK)
        snprintf(note, sizeof note, "blocks of %zu on axis %d", encoding->block, encoding->axis);
    else if (encoding->granularity == QNT_PER_AXIS)
        snprintf(note, sizeof note, "per channel on axis %d", encoding->axis);
    else if (job->scale != 0)
        snprintf(note, sizeof note, "scale %.9g, zero point %d", job->scale, job->zero_point);
    if (job->accuracy.non_finite)
        table_cell(table, "%s%s%" PRIu64 " non-finite", note, *note ? "; " : "", job->accuracy.non_finite);
    else
        table_cell(table, "%s", note);
}

static void add_row(text_table *table, const tensor_job *job, bool with_errors) {
    const accuracy *result = &job->accuracy;
    const bool known = result->finite > 0;
    tally alone = {0};
    count_job(&alone, job);
    table_cell(table, "%s", job->inputs[0]->name);
    table_cell(table, "%s", format_shape(shape_of(job)).text);
    table_cell(table, "%s", type_after(job));
    number_cell(table, known, 4, result->min, "");
    number_cell(table, known, 4, result->max, "");
    if (with_errors) {
        number_cell(table, known, 3, accuracy_sqnr(result), " dB");
        number_cell(table, known, 3, result->largest_error, "");
        number_cell(table, known, 3, 100 * accuracy_clipped_share(result), "%");
    }
    table_cell(table, "%s", format_size(alone.bytes_out).text);
    note_cell(table, job);
}

static void print_summary(const conversion *work, const tally *total, job_action action) {
    printf("\n%zu %s, %zu copied: %s to %s", total->converted, action_names[action], total->copied,
           format_size(total->bytes_in).text, format_size(total->bytes_out).text);
    if (action == ACTION_QUANTIZE && total->accuracy.signal > 0)
        printf(", %.2f bits a quantized weight, SQNR %.1f dB", bits_per_weight(total),
               accuracy_sqnr(&total->accuracy));
    fputs(work->dry_run ? "\nDry run: nothing was written" : "\nWrote ", stdout);
    text_print(stdout, work->dry_run ? "" : work->output_path);
    putchar('\n');
}

int print_report(const conversion *work, job_action action, bool as_json) {
    tally total = {0};
    for (size_t i = 0; i < work->job_count; i++)
        count_job(&total, &work->jobs[i]);
    if (action == ACTION_QUANTIZE && total.accuracy.non_finite)
        cli_warn("%s: %" PRIu64 " values are NaN or infinite, and may not come back as such",
                 work->source.path, total.accuracy.non_finite);
    if (as_json)
        return cli_print_json(report_as_json(work, &total, action));

    const bool with_errors = action == ACTION_QUANTIZE;
    text_table table = table_start(with_errors ? "lllrrrrrrl" : "lllrrrl");
    table_headings(&table, with_errors ? "tensor|shape|type|min|max|SQNR|max error|clipped|size|"
                                       : "tensor|shape|type|min|max|size|");
    for (size_t i = 0; i < work->job_count; i++)
        if (work->jobs[i].action != ACTION_SKIP)
            add_row(&table, &work->jobs[i], with_errors);
    const int status = table_print(&table);
    print_summary(work, &total, action);
    return status;
}

#include "cli/quantize/report.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "cli/common/command.h"
#include "cli/common/table.h"
#include "cli/quantize/tally.h"
#include "support/text.h"

enum { FEW_TENSORS = 8, MOST_KINDS = 32, NAMES_SHOWN = 3 };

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
    table_cell(table, "%s", job->outputs[0].name);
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

static int print_rows(const conversion *work, bool with_errors) {
    text_table table = table_start(with_errors ? "lllrrrrrrl" : "lllrrrl");
    table_headings(&table, with_errors ? "tensor|shape|type|min|max|SQNR|max error|clipped|size|"
                                       : "tensor|shape|type|min|max|size|");
    for (size_t i = 0; i < work->job_count; i++)
        if (work->jobs[i].action != ACTION_SKIP)
            add_row(&table, &work->jobs[i], with_errors);
    const int status = table_print(&table);
    putchar('\n');
    return status;
}

/* Tensors that got the same treatment for the same reason. */
typedef struct tensor_kind {
    const tensor_job *example; /* the largest */
    tally total;
} tensor_kind;

static bool are_alike(const tensor_job *a, const tensor_job *b) {
    return strcmp(a->reason ? a->reason : "", b->reason ? b->reason : "") == 0 &&
           (a->action == ACTION_COPY || strcmp(type_after(a), type_after(b)) == 0);
}

static void print_kinds(const conversion *work, job_action action) {
    tensor_kind kinds[MOST_KINDS] = {0};
    for (const tensor_job *job = work->jobs; job < work->jobs + work->job_count; job++) {
        if (job->action != action)
            continue;
        tensor_kind *kind = kinds;
        while (kind < kinds + MOST_KINDS - 1 && kind->example && !are_alike(kind->example, job))
            kind++;
        if (!kind->example || job->inputs[0]->size > kind->example->inputs[0]->size)
            kind->example = job;
        count_job(&kind->total, job);
    }
    for (const tensor_kind *kind = kinds; kind < kinds + MOST_KINDS && kind->example; kind++) {
        const tensor_job *example = kind->example;
        const size_t count = kind->total.converted + kind->total.copied;
        printf("  %zu %s%s, %s", count, action == ACTION_COPY ? "copied" : "to ",
               action == ACTION_COPY ? "" : type_after(example), format_size(kind->total.bytes_out).text);
        if (example->reason) {
            printf(": %s (%s", example->reason, count > 1 ? "such as " : "");
            text_print(stdout, example->outputs[0].name);
            putchar(')');
        }
        putchar('\n');
    }
}

static void print_left_out(const json_t *names, const char *what) {
    const size_t count = json_array_size(names);
    for (size_t i = 0; i < count && i < NAMES_SHOWN; i++) {
        if (i == 0)
            printf("Left out, as %s: ", what);
        else
            fputs(", ", stdout);
        text_print(stdout, json_string_value(json_array_get(names, i)));
    }
    if (count > NAMES_SHOWN)
        printf(" and %zu more", count - NAMES_SHOWN);
    if (count > 0)
        putchar('\n');
}

static void print_worst(const tensor_job *job) {
    fputs("Worst tensor: ", stdout);
    text_print(stdout, job->outputs[0].name);
    printf(", %.1f dB", accuracy_sqnr(&job->accuracy));
    if (isfinite(job->worst_channel_sqnr))
        printf(", and %.1f dB in its worst channel", job->worst_channel_sqnr);
    putchar('\n');
}

int print_report(const conversion *work, job_action action, bool verbose) {
    const tally total = count_all(work);
    const bool quantizes = action == ACTION_QUANTIZE;
    const int status =
        verbose || total.converted + total.copied <= FEW_TENSORS ? print_rows(work, quantizes) : CLI_OK;
    fputs(work->request.dry_run ? "Dry run: nothing was written" : "Wrote ", stdout);
    const char *written =
        work->request.keep_split ? destination_of_shard(&work->target, 0)->path : work->request.output;
    text_print(stdout, work->request.dry_run ? "" : written);
    puts(work->is_runnable ? " (the layout is compressed-tensors, which transformers loads)" : "");
    if (work->obstacle)
        printf("Only 'quantkern dequantize' reads it, since %s\n", work->obstacle);
    print_left_out(work->target.companions.left_out, "other copies of the weights");
    print_left_out(work->source.shards[0]->texts, "text that a tensor file cannot hold");
    printf("%zu %s, %zu copied: %s to %s", total.converted, action_name(action), total.copied,
           format_size(total.bytes_in).text, format_size(total.bytes_out).text);
    if (quantizes && total.accuracy.signal > 0)
        printf(", %.2f bits a quantized weight, SQNR %.1f dB", bits_per_weight(&total),
               accuracy_sqnr(&total.accuracy));
    putchar('\n');
    if (total.converted + total.copied == 1)
        return status;
    print_kinds(work, action);
    print_kinds(work, ACTION_COPY);
    if (total.worst)
        print_worst(total.worst);
    return status;
}

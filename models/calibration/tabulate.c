#include "models/calibration/tabulate.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "formats/calibration/names.h"
#include "formats/calibration/table.h"
#include "support/progress.h"
#include "support/text.h"

/* As qnt_observer_ranges rounds it: finite, and never -0. */
static float range_end(double x) { return (float)fmax(-FLT_MAX, fmin(x, FLT_MAX)) + 0.0F; }

/* Drops the reference to `value`. Per channel, each field is a list. */
static bool put(json_t *entry, const char *key, json_t *value, bool per_channel) {
    if (!per_channel)
        return json_object_set_new(entry, key, value) == 0;
    if (!json_object_get(entry, key))
        json_object_set_new(entry, key, json_array());
    return json_array_append_new(json_object_get(entry, key), value) == 0;
}

static bool put_channel(json_t *entry, const qnt_statistics *s, const qnt_encoding *encoding,
                        bool per_channel, failure *why) {
    if (s->finite == 0)
        return s->non_finite
                   ? failed(why, "no finite value to take a range from: all %llu are NaN or infinite",
                            (unsigned long long)s->non_finite)
                   : failed(why, "no finite value to take a range from: it has no elements");
    const float min = range_end(s->min), max = range_end(s->max);
    float scale;
    int32_t zero_point;
    if (!status_ok(qnt_params_from_range(min, max, encoding, &scale, &zero_point), why))
        return false;
    return (put(entry, "min", json_real(min), per_channel) &&
            put(entry, "max", json_real(max), per_channel) &&
            put(entry, "scale", json_real(scale), per_channel) &&
            put(entry, "zero_point", json_integer(zero_point), per_channel) &&
            put(entry, "lowest", json_real(range_end(s->lowest)), per_channel) &&
            put(entry, "highest", json_real(range_end(s->highest)), per_channel)) ||
           failed_memory(why);
}

static bool put_channels(json_t *entry, const qnt_statistics *channels, size_t count,
                         const qnt_encoding *encoding, bool per_channel, failure *why) {
    double finite = 0, non_finite = 0, clipped = 0;
    for (size_t i = 0; i < count; i++) {
        if (!put_channel(entry, &channels[i], encoding, per_channel, why))
            return per_channel ? failed_in(why, "channel %zu", i) : false;
        finite += (double)channels[i].finite;
        non_finite += (double)channels[i].non_finite;
        clipped += (double)channels[i].clipped;
    }
    if (finite + non_finite > 0x1p53)
        return failed(why, "it has more than 2^53 values, which a table cannot count");
    return (put(entry, "count", json_integer((json_int_t)(finite + non_finite)), false) &&
            put(entry, "non_finite", json_integer((json_int_t)non_finite), false) &&
            put(entry, "clipped", json_real(clipped / finite), false)) ||
           failed_memory(why);
}

static bool put_tensor(json_t *tensors, const char *name, const qnt_observer *observer,
                       const qnt_encoding *encoding, const qnt_threads *threads, failure *why) {
    if (!utf8_is_valid(name, strlen(name)))
        return failed(why, "its name is not UTF-8");
    const size_t count = qnt_observer_channels(observer);
    qnt_statistics *channels = calloc(count + 1, sizeof *channels);
    if (!channels)
        return failed_memory(why);
    json_t *entry = json_object();
    bool ok = json_object_set_new(tensors, name, entry) == 0 || failed_memory(why);
    ok = ok && status_ok(qnt_observer_statistics(observer, encoding, channels, count, threads), why);
    /* An observer that has no channels yet is reported like an empty tensor. */
    ok = ok && put_channels(entry, channels, count ? count : 1, encoding,
                            count && qnt_observer_calibration(observer)->per_channel, why);
    free(channels);
    return ok;
}

static json_t *start_table(const qnt_calibration *c, const qnt_encoding *encoding) {
    const bool percentile = c->method == QNT_METHOD_PERCENTILE;
    return json_pack("{ss si ss so* ss* so* so* ss ss so* s{}}", "format", CALIBRATION_TABLE_FORMAT,
                     "version", CALIBRATION_TABLE_VERSION, "method", calibration_method_names[c->method],
                     "percentile", percentile ? json_real(c->percentile) : NULL, "rule",
                     percentile ? calibration_rule_names[c->rule] : NULL, "alpha",
                     c->alpha > 0 ? json_real(c->alpha) : NULL, "bins",
                     c->bins ? json_integer(c->bins) : NULL, "type", qnt_type_describe(encoding->type)->name,
                     "scheme", calibration_scheme_names[encoding->scheme], "axis",
                     c->per_channel ? json_integer(c->axis) : NULL, "tensors");
}

#define TENSOR_STEPS ((uint64_t)1 << 32)

typedef struct counted_job {
    qnt_task *task;
    void *job;
    size_t count;
} counted_job;

static void run_counted(void *job, size_t index, size_t worker) {
    const counted_job *counted = job;
    counted->task(counted->job, index, worker);
    progress_advance(TENSOR_STEPS / counted->count);
}

static void count_tasks(void *context, size_t count, qnt_task *task, void *job) {
    const qnt_threads *pool = context;
    pool->parallel_for(pool->context, count, run_counted, &(counted_job){task, job, count});
}

json_t *calibration_tabulate(const qnt_observer_set *set, const qnt_encoding *encoding,
                             const qnt_threads *threads, failure *why) {
    /* Progress moves with each task, and the library cuts a search into tasks only for several workers. */
    const qnt_threads counted = {count_tasks, (void *)threads,
                                 threads ? threads->workers + (threads->workers == 1) : 1};
    json_t *table = start_table(qnt_observer_set_calibration(set), encoding);
    bool ok = table || failed_memory(why);
    const char *name;
    const qnt_observer *observer;
    for (size_t i = 0; ok && qnt_observer_set_entry(set, i, &name, &observer) == QNT_OK; i++) {
        char label[256];
        snprintf(label, sizeof label, "choosing the range of %s", name);
        progress_show(i * TENSOR_STEPS, qnt_observer_set_size(set) * TENSOR_STEPS, label);
        ok = put_tensor(json_object_get(table, "tensors"), name, observer, encoding, &counted, why) ||
             failed_in(why, "tensor '%s'", name);
    }
    if (ok)
        return table;
    json_decref(table);
    return NULL;
}

#include "cli/calibrate/gather.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/common/command.h"
#include "formats/calibration/names.h"
#include "formats/tensors/reader.h"
#include "support/progress.h"

/* A mapped file is given back after each this many elements, so memory does not follow a batch's size. */
#define PART_ELEMENTS ((size_t)1 << 23)

typedef struct gathering {
    const gather_settings *settings;
    const string_list *paths;
    size_t current;
    qnt_observer_set *set;
    json_t *passed_over; /* the names already warned of, as keys */
} gathering;

static bool is_wanted(const gather_settings *settings, const char *name) {
    return globs_allow(&settings->include, name) && !globs_match(&settings->exclude, name);
}

static bool is_state(const input_file *input) {
    return input->size >= strlen(QNT_STATE_MAGIC) &&
           memcmp(input->bytes, QNT_STATE_MAGIC, strlen(QNT_STATE_MAGIC)) == 0;
}

static qnt_observer_set *load_state(const input_file *input, const char *path, failure *why) {
    qnt_observer_set *state = NULL;
    if (!status_ok(qnt_observer_set_load(input->bytes, input->size, &state), why))
        failed_in(why, "%s: cannot use this calibration state", path);
    return state;
}

/* ---- The calibration in force ---- */

/* `saved` is the first state's calibration, or NULL if there is none. */
static bool start_set(gathering *work, const qnt_calibration *saved, failure *why) {
    const qnt_calibration *given = &work->settings->calibration;
    qnt_calibration calibration = saved && !work->settings->method_given ? *saved : *given;
    const qnt_calibration *with_axis = saved && !given->per_channel ? saved : given;
    calibration.per_channel = with_axis->per_channel;
    calibration.axis = with_axis->axis;
    calibration.count_clipped = true;
    return status_ok(qnt_observer_set_create(&calibration, &work->set), why);
}

/* Looks ahead, so that where a state stands among the inputs does not matter. A pipe can be read only once.
 */
static bool start_set_for_batch(gathering *work, failure *why) {
    for (size_t i = work->current + 1; i < work->paths->count; i++) {
        const char *path = work->paths->items[i];
        struct stat status;
        input_file input;
        if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
            continue;
        if (!input_open(&input, path, why))
            return false;
        const bool found = is_state(&input);
        qnt_observer_set *state = found ? load_state(&input, path, why) : NULL;
        input_close(&input);
        const bool ok = state && start_set(work, qnt_observer_set_calibration(state), why);
        qnt_observer_set_free(state);
        if (found)
            return ok;
    }
    return start_set(work, NULL, why);
}

typedef struct options_text {
    char text[160];
} options_text;

static options_text as_options(const qnt_calibration *c) {
    char parameters[80] = "", axis[32] = "";
    if (c->method == QNT_METHOD_PERCENTILE)
        snprintf(parameters, sizeof parameters, " --percentile %.15g --rule %s", c->percentile,
                 calibration_rule_names[c->rule]);
    else if (c->method == QNT_METHOD_MOVING_AVERAGE)
        snprintf(parameters, sizeof parameters, " --alpha %.15g", c->alpha);
    else if (c->method == QNT_METHOD_ENTROPY)
        snprintf(parameters, sizeof parameters, " --bins %u", c->bins);
    if (c->per_channel)
        snprintf(axis, sizeof axis, " --axis %d", c->axis);
    options_text options;
    snprintf(options.text, sizeof options.text, "--method %s%s%s", calibration_method_names[c->method],
             parameters, axis);
    return options;
}

static bool are_same(const qnt_calibration *a, const qnt_calibration *b) {
    return a->method == b->method && a->rule == b->rule && a->percentile == b->percentile &&
           a->alpha == b->alpha && a->bins == b->bins && a->per_channel == b->per_channel &&
           a->axis == b->axis;
}

static bool failed_to_match(const gathering *work, const qnt_observer_set *state, const char *advice,
                            failure *why) {
    return failed(why, "cannot merge a state made with '%s' into a calibration with '%s'%s",
                  as_options(qnt_observer_set_calibration(state)).text,
                  as_options(qnt_observer_set_calibration(work->set)).text, advice);
}

/* ---- States ---- */

static bool merge_observer(gathering *work, const qnt_observer_set *state, const char *name,
                           const qnt_observer *saved, failure *why) {
    qnt_observer *observer;
    if (!status_ok(qnt_observer_set_get(work->set, name, &observer), why))
        return false;
    const qnt_status status = qnt_observer_merge(observer, saved);
    if (status == QNT_ERROR_MISMATCH)
        return failed_to_match(work, state, "", why);
    if (status == QNT_ERROR_ORDER_DEPENDENT)
        return failed(why, "%s; its state can only be carried on, as the first input",
                      qnt_status_string(status));
    if (status == QNT_ERROR_SHAPE)
        return failed(why, "tensor '%s': it has %zu channels here, but %zu in earlier inputs", name,
                      qnt_observer_channels(saved), qnt_observer_channels(observer));
    return status_ok(status, why) || failed_in(why, "tensor '%s'", name);
}

static bool merge_state(gathering *work, const qnt_observer_set *state, failure *why) {
    const char *name;
    const qnt_observer *saved;
    for (size_t i = 0; qnt_observer_set_entry(state, i, &name, &saved) == QNT_OK; i++) {
        if (is_wanted(work->settings, name) && !merge_observer(work, state, name, saved, why))
            return false;
    }
    /* Otherwise the result would depend on which state came first. */
    return work->settings->method_given ||
           are_same(qnt_observer_set_calibration(state), qnt_observer_set_calibration(work->set)) ||
           failed_to_match(work, state, "; choose one with --method", why);
}

/* A moving average carries on from its state, which becomes the set. */
static bool resume_state(gathering *work, qnt_observer_set **state, failure *why) {
    if (!are_same(qnt_observer_set_calibration(*state), qnt_observer_set_calibration(work->set)))
        return failed(why, "a state made with '%s' can only be carried on with the same options",
                      as_options(qnt_observer_set_calibration(*state)).text);
    const char *name;
    const qnt_observer *saved;
    for (size_t i = 0; qnt_observer_set_entry(*state, i, &name, &saved) == QNT_OK; i++) {
        if (!is_wanted(work->settings, name))
            return failed(why, "tensor '%s' cannot be left out of a moving average's state", name);
    }
    qnt_observer_set_free(work->set);
    work->set = *state;
    *state = NULL;
    return true;
}

static bool absorb_state(gathering *work, const input_file *input, const char *path, failure *why) {
    qnt_observer_set *state = load_state(input, path, why);
    if (!state)
        return false;
    const qnt_calibration *saved = qnt_observer_set_calibration(state);
    const bool resumed = !work->set && saved->method == QNT_METHOD_MOVING_AVERAGE;
    const bool ok = (work->set || start_set(work, saved, why)) &&
                    (resumed ? resume_state(work, &state, why) : merge_state(work, state, why));
    qnt_observer_set_free(state);
    return ok || failed_in(why, "%s", path);
}

/* ---- Batches ---- */

static bool explain_refusal(qnt_status status, const qnt_observer *observer, const tensor_entry *entry,
                            failure *why) {
    const int32_t axis = qnt_observer_calibration(observer)->axis;
    if (status == QNT_ERROR_AXIS)
        return failed(why, "shape %s has no axis %d; --exclude leaves a tensor out",
                      format_shape(&entry->shape).text, axis);
    if (status == QNT_ERROR_SHAPE)
        return failed(why, "shape %s does not have the %zu channels along axis %d that earlier inputs have",
                      format_shape(&entry->shape).text, qnt_observer_channels(observer), axis);
    return status_ok(status, why);
}

static qnt_status observe_in_parts(const gathering *work, qnt_observer *observer, const input_file *input,
                                   qnt_tensor x, size_t count) {
    const bool in_file = (uintptr_t)x.data - (uintptr_t)input->bytes < input->size;
    const size_t width = (size_t)qnt_type_describe(x.type)->bits / 8;
    size_t first = 0;
    do {
        const size_t n = count - first < PART_ELEMENTS ? count - first : PART_ELEMENTS;
        const qnt_status status = qnt_observe_part(observer, &x, first, n, work->settings->threads);
        if (status != QNT_OK)
            return status;
        const size_t offset = in_file ? (size_t)((const uint8_t *)x.data - input->bytes) : 0;
        progress_show(work->current * 1000 + offset * 1000 / input->size, work->paths->count * 1000,
                      work->paths->items[work->current]);
        if (in_file && n == PART_ELEMENTS)
            input_release(input, x.data, n * width);
        x.data = (const uint8_t *)x.data + n * width;
        first += n;
    } while (first < count);
    return QNT_OK;
}

static bool absorb_tensor(gathering *work, const input_file *input, tensor_file *file,
                          const tensor_entry *entry, failure *why) {
    qnt_observer *observer;
    tensor_data data;
    if (!status_ok(qnt_observer_set_get(work->set, entry->name, &observer), why) ||
        !tensor_load_real(file, entry, &data, why))
        return false;
    const qnt_status status = observe_in_parts(work, observer, input, data.tensor, entry->count);
    tensor_unload(&data);
    return explain_refusal(status, observer, entry, why) || failed_in_tensor(why, file, entry);
}

/* Token numbers and masks are often dumped beside activations. */
static bool is_passed_over(gathering *work, const tensor_file *file, const tensor_entry *entry) {
    qnt_type type;
    if (element_is_real(entry->element, &type) || file->count == 1 || work->settings->include.count > 0)
        return false;
    if (!json_object_get(work->passed_over, entry->name))
        cli_warn("skipping tensor '%s', which is %s; --include takes it", entry->name, entry->element->name);
    json_object_set_new(work->passed_over, entry->name, json_true());
    return true;
}

/* Closes the input. */
static bool absorb_batch(gathering *work, input_file *input, const char *path, failure *why) {
    const input_file mapping = *input;
    tensor_file *file = tensor_file_adopt(input, path, "x", why);
    bool ok = file && (work->set || start_set_for_batch(work, why));
    for (size_t i = 0; ok && i < file->count; i++) {
        const tensor_entry *entry = &file->entries[i];
        if (is_wanted(work->settings, entry->name) && !is_passed_over(work, file, entry))
            ok = absorb_tensor(work, &mapping, file, entry, why);
    }
    tensor_file_close(file);
    return ok;
}

static bool absorb_file(gathering *work, const char *path, failure *why) {
    input_file input;
    if (!input_open(&input, path, why))
        return false;
    if (!is_state(&input))
        return absorb_batch(work, &input, path, why);
    const bool ok = absorb_state(work, &input, path, why);
    input_close(&input);
    return ok;
}

qnt_observer_set *gather(const string_list *paths, const gather_settings *settings, failure *why) {
    gathering work = {.settings = settings, .paths = paths, .passed_over = json_object()};
    bool ok = true;
    for (; ok && work.current < paths->count; work.current++)
        ok = absorb_file(&work, paths->items[work.current], why);
    json_decref(work.passed_over);
    progress_clear();
    if (ok && qnt_observer_set_size(work.set) == 0)
        ok = failed(why, settings->include.count || settings->exclude.count
                             ? "--include and --exclude leave no tensor to calibrate"
                             : "the inputs hold no tensor to calibrate");
    if (ok)
        return work.set;
    qnt_observer_set_free(work.set);
    return NULL;
}

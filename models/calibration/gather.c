#include "models/calibration/gather.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "formats/calibration/names.h"
#include "formats/tensors/reader.h"
#include "models/calibration/inputs.h"
#include "support/progress.h"

/* A mapped file is given back after each this many elements, so memory does not follow a batch's size. */
#define PART_ELEMENTS ((size_t)1 << 23)

typedef struct gathering {
    const calibrate_settings *settings;
    const string_list *paths;
    const qnt_threads *threads;
    magnitudes *seen;
    size_t current;
    bool in_companion; /* whose values are figures about a tensor, and never stand-ins */
    qnt_observer_set *set;
    json_t *passed_over; /* the names already warned of, as keys */
    json_t *idle_globs;  /* those that have matched no name so far, each with its option */
} gathering;

static void show_progress(const gathering *work, uint64_t thousandths) {
    progress_show(work->current * 1000 + thousandths, work->paths->count * 1000,
                  work->paths->items[work->current]);
}

static void note_name(gathering *work, const char *name) {
    const char *glob;
    json_t *option;
    void *next;
    json_object_foreach_safe(work->idle_globs, next, glob, option) {
        if (glob_matches(glob, name))
            json_object_del(work->idle_globs, glob);
    }
}

static bool is_wanted(gathering *work, const char *name) {
    note_name(work, name);
    return globs_allow(&work->settings->include, name) && !globs_match(&work->settings->exclude, name);
}

static qnt_observer_set *load_state(const input_file *input, const char *path, failure *why) {
    qnt_observer_set *state = NULL;
    if (!status_ok(qnt_observer_set_load(input->bytes, input->size, &state), why))
        failed_in(why, "%s: cannot use this calibration state", path);
    return state;
}

/* ---- Globs ---- */

static bool note_names_in(gathering *work, const char *path, failure *why) {
    input_file input;
    if (!input_open(&input, path, why))
        return false;
    const bool is_state = input_is_state(&input);
    qnt_observer_set *state = is_state ? load_state(&input, path, why) : NULL;
    tensor_file *file = is_state ? NULL : tensor_file_adopt(&input, path, "x", why);
    const bool ok = state || file;
    const char *name;
    const qnt_observer *observer;
    for (size_t i = 0; state && qnt_observer_set_entry(state, i, &name, &observer) == QNT_OK; i++)
        note_name(work, name);
    for (size_t i = 0; file && i < file->count; i++)
        note_name(work, file->entries[i].name);
    for (size_t i = 0; file && i < json_array_size(file->texts); i++)
        note_name(work, json_string_value(json_array_get(file->texts, i)));
    qnt_observer_set_free(state);
    tensor_file_close(file);
    input_close(&input);
    return ok;
}

static bool refuse_idle_globs(const gathering *work, failure *why) {
    void *idle = json_object_iter(work->idle_globs);
    return !idle || failed(why, "%s '%s' matches no tensor", json_string_value(json_object_iter_value(idle)),
                           json_object_iter_key(idle));
}

/* Reads headers until each glob has matched. With a pipe among the inputs, the answer comes at the end. */
static bool check_globs(gathering *work, failure *why) {
    const string_list *include = &work->settings->include, *exclude = &work->settings->exclude;
    for (size_t i = 0; i < include->count; i++)
        json_object_set_new_nocheck(work->idle_globs, include->items[i], json_string("--include"));
    for (size_t i = 0; i < exclude->count; i++)
        json_object_set_new_nocheck(work->idle_globs, exclude->items[i], json_string("--exclude"));
    for (size_t i = 0; i < work->paths->count && json_object_size(work->idle_globs); i++) {
        const char *path = work->paths->items[i];
        progress_show(0, 1, path);
        if (!can_be_read_twice(path))
            return true;
        if (!note_names_in(work, path, why))
            return false;
    }
    return refuse_idle_globs(work, why);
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

/* Looks ahead, so that where a state stands among the inputs does not matter. */
static bool start_set_for_batch(gathering *work, failure *why) {
    for (size_t i = work->current + 1; i < work->paths->count; i++) {
        const char *path = work->paths->items[i];
        input_file input;
        if (!can_be_read_twice(path))
            continue;
        if (!input_open(&input, path, why))
            return false;
        const bool found = input_is_state(&input);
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
        if (is_wanted(work, name) && !merge_observer(work, state, name, saved, why))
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
        if (!is_wanted(work, name))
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
    work->seen->with_states = true;
    const bool resumed = !work->set && saved->method == QNT_METHOD_MOVING_AVERAGE;
    const bool ok =
        (work->settings->ignore_beyond == 0 ||
         failed(why, "--ignore-beyond cannot take values out of a state; give it when making one")) &&
        (work->set || start_set(work, saved, why)) &&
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

/* A copy to free of n values, with NaN for those that reach the bound. It becomes x's data. */
static void *set_aside(qnt_tensor *x, size_t n, double bound) {
    const qnt_type type = x->type == QNT_FLOAT64 ? QNT_FLOAT64 : QNT_FLOAT32;
    void *copy = malloc(n * (type == QNT_FLOAT64 ? sizeof(double) : sizeof(float)));
    if (!copy || qnt_convert(&(qnt_tensor){x->data, x->type, 1, {n}}, type, copy, NULL) != QNT_OK) {
        free(copy);
        return NULL;
    }
    double *doubles = copy;
    float *floats = copy;
    for (size_t i = 0; type == QNT_FLOAT64 && i < n; i++)
        doubles[i] = fabs(doubles[i]) < bound ? doubles[i] : NAN;
    const float narrow_bound = (float)bound;
    for (size_t i = 0; type == QNT_FLOAT32 && i < n; i++)
        floats[i] = fabsf(floats[i]) < narrow_bound ? floats[i] : NAN;
    x->data = copy;
    x->type = type;
    return copy;
}

static bool observe_part(gathering *work, qnt_observer *observer, const tensor_entry *entry, qnt_tensor x,
                         size_t first, size_t n, failure *why) {
    void *copy = NULL;
    if (work->settings->ignore_beyond > 0 && !work->in_companion && n > 0 &&
        !(copy = set_aside(&x, n, work->settings->ignore_beyond)))
        return failed_memory(why);
    const bool ok =
        explain_refusal(qnt_observe_part(observer, &x, first, n, work->threads), observer, entry, why) &&
        (work->in_companion || work->settings->keep_outliers ||
         magnitudes_add(work->seen, entry->name, observer, &x, first, n, why));
    free(copy);
    return ok;
}

static bool observe_in_parts(gathering *work, qnt_observer *observer, const input_file *input,
                             const tensor_entry *entry, qnt_tensor x, failure *why) {
    const bool in_file = (uintptr_t)x.data - (uintptr_t)input->bytes < input->size;
    const size_t width = (size_t)qnt_type_describe(x.type)->bits / 8;
    size_t first = 0;
    do {
        const size_t n = entry->count - first < PART_ELEMENTS ? entry->count - first : PART_ELEMENTS;
        if (!observe_part(work, observer, entry, x, first, n, why))
            return false;
        if (in_file && n == PART_ELEMENTS)
            input_release(input, x.data, n * width);
        x.data = (const uint8_t *)x.data + n * width;
        first += n;
        if (in_file)
            show_progress(work, (uint64_t)((const uint8_t *)x.data - input->bytes) * 1000 / input->size);
    } while (first < entry->count);
    return true;
}

static bool is_companion(const tensor_file *file, const char *name) {
    const size_t length = calibration_owner_length(name);
    return length && tensor_file_find_joined(file, name, length, "");
}

static bool absorb_tensor(gathering *work, const input_file *input, tensor_file *file,
                          const tensor_entry *entry, failure *why) {
    qnt_observer *observer;
    tensor_data data;
    if (!status_ok(qnt_observer_set_get(work->set, entry->name, &observer), why) ||
        !tensor_load_real(file, entry, &data, why))
        return false;
    work->in_companion = is_companion(file, entry->name);
    const bool ok = observe_in_parts(work, observer, input, entry, data.tensor, why);
    tensor_unload(&data);
    return ok || failed_in_tensor(why, file, entry);
}

static void warn_once(gathering *work, const char *name, const char *type, const char *advice) {
    if (!json_object_get(work->passed_over, name))
        work->settings->warn("skipping tensor '%s', which is %s%s", name, type, advice);
    json_object_set_new(work->passed_over, name, json_true());
}

/* Token numbers and masks are often dumped beside activations. */
static bool is_passed_over(gathering *work, const tensor_file *file, const tensor_entry *entry) {
    qnt_type type;
    if (element_is_real(entry->element, &type) || file->count == 1 || work->settings->include.count > 0)
        return false;
    warn_once(work, entry->name, entry->element->name, "; --include takes it");
    return true;
}

/* Closes the input. */
static bool absorb_batch(gathering *work, input_file *input, const char *path, failure *why) {
    const input_file mapping = *input;
    tensor_file *file = tensor_file_adopt(input, path, "x", why);
    bool ok = file && (work->set || start_set_for_batch(work, why));
    for (size_t i = 0; ok && i < file->count; i++) {
        const tensor_entry *entry = &file->entries[i];
        if (is_wanted(work, entry->name) && !is_passed_over(work, file, entry))
            ok = absorb_tensor(work, &mapping, file, entry, why);
    }
    for (size_t i = 0; ok && i < json_array_size(file->texts); i++) {
        const char *name = json_string_value(json_array_get(file->texts, i));
        if (is_wanted(work, name))
            warn_once(work, name, "text or dates", "");
    }
    tensor_file_close(file);
    return ok;
}

static bool absorb_file(gathering *work, const char *path, failure *why) {
    input_file input;
    show_progress(work, 0);
    if (!input_open(&input, path, why))
        return false;
    if (!input_is_state(&input))
        return absorb_batch(work, &input, path, why);
    const bool ok = absorb_state(work, &input, path, why);
    input_close(&input);
    return ok;
}

qnt_observer_set *gather(const calibrate_settings *settings, const string_list *paths,
                         const qnt_threads *threads, magnitudes *seen, failure *why) {
    gathering work = {
        settings, paths, threads, seen, .passed_over = json_object(), .idle_globs = json_object()};
    bool ok = check_globs(&work, why);
    for (; ok && work.current < paths->count; work.current++)
        ok = absorb_file(&work, paths->items[work.current], why);
    ok = ok && refuse_idle_globs(&work, why);
    json_decref(work.passed_over);
    json_decref(work.idle_globs);
    if (ok && qnt_observer_set_size(work.set) == 0)
        ok = failed(why, settings->include.count || settings->exclude.count
                             ? "--include and --exclude leave no tensor to calibrate"
                             : "the inputs hold no tensor to calibrate");
    if (ok)
        return work.set;
    qnt_observer_set_free(work.set);
    return NULL;
}

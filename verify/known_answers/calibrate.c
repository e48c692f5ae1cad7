/* The one-shot ranges of rustorch.json, and the observers of scirs2.json. */
#include <math.h>
#include <string.h>

#include "formats/calibration/names.h"
#include "verify/known_answers/op.h"

static qnt_tensor floats_of(op_case *c) {
    qnt_tensor x = {.type = QNT_FLOAT32, .rank = 1};
    x.data = op_floats(c, "x", &x.dims[0]);
    return x;
}

static json_t *range_result(const float *ends) {
    return json_pack("{soso}", "lo", op_real(ends[0]), "hi", op_real(ends[1]));
}

static json_t *range_minmax(op_case *c) {
    const qnt_tensor x = floats_of(c);
    float ends[2] = {0};
    op_try(c, qnt_calibrate(&x, NULL, NULL, &ends[0], &ends[1], 1, NULL));
    return range_result(ends);
}

static json_t *range_percentile(op_case *c) {
    op_choice(c, "rule", (const char *const[]){"nearest", NULL});
    const qnt_tensor x = floats_of(c);
    float ends[2] = {0};
    op_try(c, qnt_percentile_range(&x, op_float(c, "lower"), op_float(c, "upper"), &ends[0], &ends[1]));
    return range_result(ends);
}

static qnt_calibration calibration_of(op_case *c) {
    static const char *const kinds[] = {"minmax", "ema", "percentile", NULL};
    qnt_calibration calibration = {.method = (qnt_method)op_choice(c, "kind", kinds)};
    if (calibration.method == QNT_METHOD_MOVING_AVERAGE)
        calibration.alpha = op_double(c, "alpha");
    if (calibration.method == QNT_METHOD_PERCENTILE) {
        calibration.percentile = op_double(c, "percentile");
        calibration.rule = (qnt_percentile_rule)op_choice(c, "rule", calibration_rule_names);
    }
    return calibration;
}

/* A batch for the observer of that name, or a reset if there is no name. */
typedef struct step {
    const char *name;
    qnt_tensor x;
} step;

static step read_step(op_case *c, const json_t *given, bool named) {
    step read = {.x = {.type = QNT_FLOAT64, .rank = 1}};
    if (json_is_string(given) && strcmp(json_string_value(given), "reset") == 0)
        return read;
    read.name = named ? json_string_value(json_object_get(given, "name")) : "";
    if (!read.name)
        op_fail(c, "a step has no \"name\"");
    const double *values =
        op_doubles_in(c, named ? json_object_get(given, "x") : given, "a step", &read.x.dims[0]);
    read.x.data = values;
    c->tolerant_key = "mean";
    for (size_t i = 0; i < read.x.dims[0]; i++)
        c->tolerance = isfinite(values[i]) ? fmax(c->tolerance, 1e-12 * fabs(values[i])) : c->tolerance;
    return read;
}

static qnt_status take_step(qnt_observer_set *set, const step *next) {
    if (!next->name) {
        qnt_observer_set_reset(set);
        return QNT_OK;
    }
    qnt_observer *observer;
    const qnt_status status = qnt_observer_set_get(set, next->name, &observer);
    return status == QNT_OK ? qnt_observe(observer, &next->x, NULL) : status;
}

static qnt_status run_steps(op_case *c, bool named, qnt_observer_set **set) {
    const qnt_calibration calibration = calibration_of(c);
    const json_t *given = op_field(c, "steps");
    if (!json_is_array(given))
        op_fail(c, "\"steps\" must be a list");
    step *steps = op_allocate(c, json_array_size(given), sizeof *steps);
    for (size_t i = 0; i < json_array_size(given); i++)
        steps[i] = read_step(c, json_array_get(given, i), named);
    qnt_status status = qnt_observer_set_create(&calibration, set);
    for (size_t i = 0; i < json_array_size(given) && status == QNT_OK; i++)
        status = take_step(*set, &steps[i]);
    return status;
}

static json_t *statistics_result(const qnt_observer *observer) {
    qnt_statistics s;
    const qnt_status status = qnt_observer_statistics(observer, NULL, &s, 1, NULL);
    if (status != QNT_OK)
        return op_error(status);
    return json_pack("{sososIsosI}", "min", op_real(s.min), "max", op_real(s.max), "batches",
                     (json_int_t)s.batches, "mean", op_real(s.mean), "skipped", (json_int_t)s.non_finite);
}

static json_t *observe(op_case *c) {
    qnt_observer_set *set = NULL;
    qnt_observer *observer = NULL;
    qnt_status status = run_steps(c, false, &set);
    if (status == QNT_OK)
        status = qnt_observer_set_get(set, "", &observer);
    json_t *result = status == QNT_OK ? statistics_result(observer) : op_error(status);
    qnt_observer_set_free(set);
    return result;
}

static json_t *observe_named(op_case *c) {
    qnt_observer_set *set = NULL;
    const qnt_status status = run_steps(c, true, &set);
    json_t *result = status == QNT_OK ? json_object() : op_error(status);
    const char *name;
    const qnt_observer *observer;
    for (size_t i = 0; status == QNT_OK && qnt_observer_set_entry(set, i, &name, &observer) == QNT_OK; i++)
        json_object_set_new(result, name, statistics_result(observer));
    qnt_observer_set_free(set);
    return result;
}

static json_t *observer_params(op_case *c) {
    qnt_tensor x = {.type = QNT_FLOAT64, .rank = 1};
    x.data = op_doubles(c, "x", &x.dims[0]);
    const qnt_code_width width = {.bits = op_int32(c, "bits"),
                                  .scheme = op_flag(c, "symmetric") ? QNT_SYMMETRIC : QNT_ASYMMETRIC,
                                  .ties = op_ties(c),
                                  .keep_range = !op_flag(c, "widen")};
    qnt_observer *observer = NULL;
    double scale = 0;
    int32_t zero_point = 0;
    qnt_status status = qnt_observer_create(NULL, &observer);
    if (status == QNT_OK)
        status = qnt_observe(observer, &x, NULL);
    if (status == QNT_OK)
        status = qnt_observer_params(observer, 0, &width, &scale, &zero_point);
    qnt_observer_free(observer);
    return status == QNT_OK ? json_pack("{sosi}", "scale", op_real(scale), "zero_point", zero_point)
                            : op_error(status);
}

const op_row calibrate_ops[] = {
    {"range_minmax", range_minmax, OP_F32},
    {"range_percentile", range_percentile, OP_F32},
    {"observe", observe, OP_F64},
    {"observe_named", observe_named, OP_F64},
    {"observer_params", observer_params, OP_F64},
    {0},
};

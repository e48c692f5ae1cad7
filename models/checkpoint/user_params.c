#include "models/checkpoint/user_params.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "formats/tensors/reader.h"

static bool allocate_values(user_params *given, size_t count, failure *why) {
    given->values = malloc((count + 1) * sizeof *given->values);
    given->count = count;
    return given->values || failed_memory(why);
}

/* By way of float64, which holds every int32. */
static bool read_tensor(user_params *given, tensor_file *file, failure *why) {
    if (file->count != 1)
        return failed(why, "%s: it must hold one tensor, not %zu", file->path, file->count);
    tensor_data data;
    const bool ok = tensor_load_real(file, file->entries, &data, why) &&
                    allocate_values(given, file->entries->count, why);
    const qnt_tensor *x = &data.tensor;
    for (size_t i = 0; ok && i < given->count; i++)
        given->values[i] =
            x->type == QNT_FLOAT64 ? qnt_load_f64(x->data, i) : qnt_load_real(x->data, i, x->type);
    tensor_unload(&data);
    return ok;
}

static bool load(user_params *given, const char *option, failure *why) {
    char *end;
    const double number = strtod(given->text, &end);
    given->from_file = *end != '\0';
    if (!given->from_file) {
        if (!allocate_values(given, 1, why))
            return false;
        given->values[0] = number;
        return true;
    }
    tensor_file *file = tensor_file_open(given->text, NULL, why);
    const bool ok = file && read_tensor(given, file, why);
    tensor_file_close(file);
    return ok || failed_in(why, "%s takes a number or a file of numbers", option);
}

static bool failed_at(const user_params *given, const char *option, size_t index, failure *why) {
    if (given->from_file)
        failed_in(why, "element %zu is %.10g", index, given->values[index]);
    return failed_in(why, "%s '%s'", option, given->text);
}

bool user_scales_load(user_params *given, failure *why) {
    if (given->text && !load(given, "--scale", why))
        return false;
    for (size_t i = 0; i < given->count; i++) {
        const float scale = (float)given->values[i];
        if (!isnormal(scale) || scale < 0) {
            failed(why, "a scale must be a finite, normal and positive float32");
            return failed_at(given, "--scale", i, why);
        }
    }
    return true;
}

bool user_zero_points_load(user_params *given, qnt_type type, failure *why) {
    if (given->text && !load(given, "--zero-point", why))
        return false;
    const qnt_type_info *info = qnt_type_describe(type);
    for (size_t i = 0; i < given->count; i++) {
        const double value = given->values[i];
        if (info->kind != QNT_KIND_INTEGER && value != 0)
            failed(why, "%s has no zero point", info->name);
        else if (!(value >= info->min && value <= info->max && value == floor(value)))
            failed(why, "a zero point of %s must be a whole number from %d to %d", info->name, info->min,
                   info->max);
        else
            continue;
        return failed_at(given, "--zero-point", i, why);
    }
    return true;
}

double user_param(const user_params *given, size_t group) {
    return given->text ? given->values[given->from_file ? group : 0] : 0;
}

void user_params_free(user_params *given) {
    free(given->values);
    *given = (user_params){0};
}

#include "formats/calibration/table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "formats/calibration/names.h"
#include "support/json.h"

static bool read_version(const json_t *root, failure *why) {
    const json_t *format = json_object_get(root, "format");
    const json_t *version = json_object_get(root, "version");
    if (format &&
        (!json_is_string(format) || strcmp(json_string_value(format), CALIBRATION_TABLE_FORMAT) != 0))
        return failed(why, "not a calibration table: \"format\" is not \"" CALIBRATION_TABLE_FORMAT "\"");
    if (version && json_integer_value(version) < 1)
        return failed(why, "\"version\" must be a whole number, 1 or more");
    if (json_integer_value(version) > CALIBRATION_TABLE_VERSION)
        return failed(why, "the table has format version %lld, newer than the %d that this release reads",
                      json_integer_value(version), CALIBRATION_TABLE_VERSION);
    return true;
}

static bool read_scheme(const json_t *scheme, qnt_encoding *encoding, failure *why) {
    for (size_t i = 0; json_is_string(scheme) && calibration_scheme_names[i]; i++) {
        if (strcmp(json_string_value(scheme), calibration_scheme_names[i]) == 0) {
            encoding->scheme = (qnt_scheme)i;
            return true;
        }
    }
    return failed(why, "\"scheme\" must be \"symmetric\" or \"asymmetric\"");
}

static bool read_encoding(const json_t *root, calibration_table *table, failure *why) {
    const json_t *type = json_object_get(root, "type");
    const json_t *scheme = json_object_get(root, "scheme");
    const json_t *axis = json_object_get(root, "axis");
    table->has_type = type != NULL;
    table->has_scheme = scheme != NULL;
    if (type && (qnt_type_from_name(json_string_value(type), &table->encoding.type) != QNT_OK ||
                 qnt_type_describe(table->encoding.type)->kind == QNT_KIND_REAL))
        return failed(why, "\"type\" must name a type of codes, such as \"int8\"");
    table->encoding.scheme =
        qnt_type_describe(table->encoding.type)->min < 0 ? QNT_SYMMETRIC : QNT_ASYMMETRIC;
    if (scheme && !read_scheme(scheme, &table->encoding, why))
        return false;
    if (!axis || json_is_null(axis))
        return true;
    const json_int_t index = json_integer_value(axis);
    if (!json_is_integer(axis) || index < -QNT_MAX_RANK || index >= QNT_MAX_RANK)
        return failed(why, "\"axis\" must be a whole number from %d to %d", -QNT_MAX_RANK, QNT_MAX_RANK - 1);
    table->encoding.granularity = QNT_PER_AXIS;
    table->encoding.axis = (int32_t)index;
    return true;
}

/* A field holds a list with one number for each channel, or a lone number. */
static size_t channels_in(const json_t *field) {
    return json_is_array(field) ? json_array_size(field) : (size_t)json_is_number(field);
}

/* NaN for anything but a number. */
static double number_at(const json_t *field, size_t channel) {
    const json_t *value = json_is_array(field) ? json_array_get(field, channel) : field;
    return json_is_number(value) ? json_number_value(value) : NAN;
}

static bool read_ranges(const json_t *fields, bool per_axis, calibration_entry *entry, failure *why) {
    const json_t *mins = json_object_get(fields, "min");
    const json_t *maxs = json_object_get(fields, "max");
    entry->channels = channels_in(mins);
    if (entry->channels == 0 || channels_in(maxs) != entry->channels)
        return failed(why, "\"min\" and \"max\" must be numbers, or lists of numbers of one length");
    if (entry->channels > 1 && !per_axis)
        return failed(why, "it has %zu ranges, but the table has no \"axis\"", entry->channels);
    entry->mins = malloc(2 * entry->channels * sizeof(float));
    if (!entry->mins)
        return failed_memory(why);
    entry->maxs = entry->mins + entry->channels;
    for (size_t i = 0; i < entry->channels; i++) {
        entry->mins[i] = (float)number_at(mins, i);
        entry->maxs[i] = (float)number_at(maxs, i);
        if (isfinite(entry->mins[i]) && isfinite(entry->maxs[i]) && entry->mins[i] <= entry->maxs[i])
            continue;
        failed(why, "\"min\" and \"max\" must be finite float32 numbers, with \"min\" not above \"max\"");
        return per_axis ? failed_in(why, "channel %zu", i) : false;
    }
    return true;
}

/* Someone who edits a scale must learn that it is the range that gets used. Tools that print fewer digits
 * are allowed their rounding. */
static bool check_stated_params(const json_t *fields, const calibration_entry *entry,
                                const qnt_encoding *encoding, failure *why) {
    const json_t *scales = json_object_get(fields, "scale");
    const json_t *zero_points = json_object_get(fields, "zero_point");
    for (size_t i = 0; (scales || zero_points) && i < entry->channels; i++) {
        float scale;
        int32_t zero_point;
        if (!status_ok(qnt_params_from_range(entry->mins[i], entry->maxs[i], encoding, &scale, &zero_point),
                       why))
            return false;
        if ((scales && !(fabs(number_at(scales, i) / scale - 1) <= 1e-4)) ||
            (zero_points && number_at(zero_points, i) != zero_point))
            return failed(
                why,
                "as %s %s, the range [%.9g, %.9g] gives scale %.9g and zero point %d, but the table "
                "states others; after editing a range, remove \"scale\" and \"zero_point\"",
                calibration_scheme_names[encoding->scheme], qnt_type_describe(encoding->type)->name,
                entry->mins[i], entry->maxs[i], scale, zero_point);
    }
    return true;
}

/* Where the table leaves its type or scheme open, the stated numbers may be for any. */
static bool check_for_some_encoding(const json_t *fields, const calibration_entry *entry,
                                    const calibration_table *table, failure *why) {
    if (check_stated_params(fields, entry, &table->encoding, why))
        return true;
    for (qnt_type type = 0; qnt_type_describe(type); type++) {
        for (qnt_scheme scheme = 0; calibration_scheme_names[scheme]; scheme++) {
            failure ignored;
            if ((!table->has_type || type == table->encoding.type) &&
                (!table->has_scheme || scheme == table->encoding.scheme) &&
                check_stated_params(fields, entry, &(qnt_encoding){.type = type, .scheme = scheme}, &ignored))
                return true;
        }
    }
    return false;
}

static int compare_entries(const void *a, const void *b) {
    return strcmp(((const calibration_entry *)a)->name, ((const calibration_entry *)b)->name);
}

static bool read_entries(json_t *tensors, calibration_table *table, failure *why) {
    if (!json_is_object(tensors))
        return failed(why, "not a calibration table: it has no \"tensors\" object");
    table->entries = calloc(json_object_size(tensors) + 1, sizeof *table->entries);
    if (!table->entries)
        return failed_memory(why);
    const char *name;
    json_t *fields;
    json_object_foreach(tensors, name, fields) {
        calibration_entry *entry = &table->entries[table->count++];
        entry->name = strdup(name);
        if (!entry->name)
            return failed_memory(why);
        if (!read_ranges(fields, table->encoding.granularity == QNT_PER_AXIS, entry, why) ||
            !check_for_some_encoding(fields, entry, table, why))
            return failed_in(why, "tensor '%s'", name);
    }
    qsort(table->entries, table->count, sizeof *table->entries, compare_entries);
    return true;
}

/* Drops the reference to `root`, which is NULL after a failure to parse. */
static bool read_root(json_t *root, calibration_table *table, failure *why) {
    *table = (calibration_table){0};
    const bool ok = root && read_version(root, why) && read_encoding(root, table, why) &&
                    read_entries(json_object_get(root, "tensors"), table, why);
    json_decref(root);
    if (!ok)
        calibration_table_free(table);
    return ok;
}

bool calibration_table_parse(calibration_table *table, const void *bytes, size_t size, failure *why) {
    return read_root(json_parse(bytes, size, why), table, why);
}

bool calibration_table_read(calibration_table *table, const char *path, failure *why) {
    json_t *root = json_read_file(path, why);
    const bool parsed = root != NULL;
    return read_root(root, table, why) || (parsed && failed_in(why, "%s", path));
}

void calibration_table_free(calibration_table *table) {
    for (size_t i = 0; i < table->count; i++) {
        free(table->entries[i].name);
        free(table->entries[i].mins);
    }
    free(table->entries);
    *table = (calibration_table){0};
}

const calibration_entry *calibration_table_find(const calibration_table *table, const char *name) {
    const calibration_entry key = {.name = (char *)name};
    return table->count ? bsearch(&key, table->entries, table->count, sizeof key, compare_entries) : NULL;
}

bool calibration_entry_params(const calibration_entry *entry, const qnt_encoding *encoding, float *scales,
                              int32_t *zero_points, failure *why) {
    qnt_status status = QNT_OK;
    for (size_t i = 0; i < entry->channels && status == QNT_OK; i++)
        status = qnt_params_from_range(entry->mins[i], entry->maxs[i], encoding, &scales[i], &zero_points[i]);
    return status_ok(status, why);
}

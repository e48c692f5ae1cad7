#include "models/checkpoint/settings.h"

#include <stdlib.h>

static bool choose_source(quantize_settings *settings, failure *why) {
    if ((settings->scales.text != NULL) + (settings->table_path != NULL) + settings->has_method > 1)
        return failed(why, "--scale, --calibration and --method each set the scales; give only one of them");
    if (settings->zero_points.text && !settings->scales.text)
        return failed(why, "--zero-point needs --scale");
    if (settings->calibration.method == QNT_METHOD_MOVING_AVERAGE)
        return failed(why,
                      "a moving average needs batches, and a tensor is only one; use 'quantkern calibrate'");
    if (settings->per_tensor && (settings->encoding.block || settings_axis_rule(settings, NULL)))
        return failed(why, "--per-tensor does not go with --block, or with an --axis for every tensor");
    if (settings->scales.text)
        settings->source = PARAMS_GIVEN;
    else if (settings->table_path)
        settings->source = PARAMS_FROM_TABLE;
    else if (settings->calibration.method != QNT_METHOD_MINMAX)
        settings->source = PARAMS_FROM_METHOD;
    return true;
}

/* The table's type and scheme are the defaults. With another type, the scheme is that type's own. */
static bool adopt_table(quantize_settings *settings, failure *why) {
    const calibration_table *table = &settings->table;
    if (settings->encoding.block)
        return failed(why, "--block does not go with --calibration: a table has no ranges for blocks");
    if (!calibration_table_read(&settings->table, settings->table_path, why))
        return false;
    if (settings->per_tensor && table->encoding.granularity != QNT_PER_TENSOR)
        return failed(why, "--per-tensor does not go with %s, which has a range for each channel",
                      settings->table_path);
    if (!settings->has_type && table->has_type)
        settings->encoding.type = table->encoding.type;
    if (!settings->has_scheme && table->has_scheme &&
        (!table->has_type || table->encoding.type == settings->encoding.type)) {
        settings->encoding.scheme = table->encoding.scheme;
        settings->has_scheme = true;
    }
    return true;
}

static bool check_against_type(const quantize_settings *settings, failure *why) {
    const qnt_encoding *encoding = &settings->encoding;
    const qnt_type_info *info = qnt_type_describe(encoding->type);
    if (info->kind != QNT_KIND_INTEGER && encoding->scheme != QNT_SYMMETRIC)
        return failed(why, "%s has no zero point, so its scheme cannot be asymmetric", info->name);
    if (info->kind != QNT_KIND_INTEGER && (encoding->ties != QNT_TIES_EVEN || encoding->reciprocal))
        return failed(why, "%s has its own rounding: --ties and --reciprocal are for integer types",
                      info->name);
    if (info->block && encoding->block && encoding->block != info->block)
        return failed(why, "--block %zu: the blocks of %s have %zu elements", encoding->block, info->name,
                      info->block);
    if (info->block && (settings->source != PARAMS_FROM_EXTREMES || settings->per_tensor))
        return failed(
            why, "%s defines its own scales, so it takes no --scale, --calibration, --method or --per-tensor",
            info->name);
    return true;
}

bool settings_resolve(quantize_settings *settings, failure *why) {
    if (!choose_source(settings, why) || (settings->table_path && !adopt_table(settings, why)))
        return false;
    qnt_encoding *encoding = &settings->encoding;
    const qnt_type_info *info = qnt_type_describe(encoding->type);
    settings->has_block = encoding->block != 0;
    if (!settings->has_scheme)
        encoding->scheme = info->min < 0 || info->kind != QNT_KIND_INTEGER ? QNT_SYMMETRIC : QNT_ASYMMETRIC;
    if (!check_against_type(settings, why))
        return false;
    if (info->block)
        encoding->block = info->block;
    if (settings->source == PARAMS_GIVEN && info->kind == QNT_KIND_INTEGER) {
        if (settings->has_scheme && encoding->scheme == QNT_SYMMETRIC)
            return failed(why,
                          "--scale uses the whole range of %s, so it does not go with --scheme symmetric",
                          info->name);
        encoding->scheme = QNT_ASYMMETRIC;
    }
    return user_scales_load(&settings->scales, why) &&
           user_zero_points_load(&settings->zero_points, encoding->type, why);
}

void settings_free(quantize_settings *settings) {
    for (size_t i = 0; i < settings->axis_rule_count; i++)
        free(settings->axis_rules[i].glob);
    free(settings->axis_rules);
    string_list_free(&settings->include);
    string_list_free(&settings->exclude);
    user_params_free(&settings->scales);
    user_params_free(&settings->zero_points);
    calibration_table_free(&settings->table);
}

const axis_rule *settings_axis_rule(const quantize_settings *settings, const char *name) {
    const axis_rule *bare = NULL;
    for (size_t i = settings->axis_rule_count; i-- > 0;) {
        const axis_rule *rule = &settings->axis_rules[i];
        if (rule->glob && name && glob_matches(rule->glob, name))
            return rule;
        if (!rule->glob && !bare)
            bare = rule;
    }
    return bare;
}

const calibration_entry *settings_table_entry(const quantize_settings *settings, const char *name,
                                              bool only_tensor) {
    return only_tensor && settings->table.count == 1 ? settings->table.entries
                                                     : calibration_table_find(&settings->table, name);
}

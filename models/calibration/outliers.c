#include "models/calibration/outliers.h"

#include "formats/calibration/names.h"
#include "formats/calibration/table.h"

static float field_of(const json_t *entry, const char *key, size_t channel) {
    const json_t *field = json_object_get(entry, key);
    return (float)json_number_value(json_is_array(field) ? json_array_get(field, channel) : field);
}

static bool check_channel(const magnitude_counts *counts, bool with_states, const json_t *entry,
                          size_t channel, const qnt_encoding *encoding, failure *why) {
    const float min = field_of(entry, "min", channel), max = field_of(entry, "max", channel);
    const chosen_range range = {encoding, far_end(min, max), field_of(entry, "scale", channel),
                                (int32_t)field_of(entry, "zero_point", channel)};
    /* The batches cannot speak for an end that a state has set. */
    const bool counted = counts && (!with_states || guard_reaches(&counts[channel], range.far));
    const float bound = counted       ? guard_bound(&counts[channel], &range)
                        : with_states ? guard_bound_from_extremes(field_of(entry, "highest", channel), &range)
                                      : 0;
    return bound == 0 ||
           failed(why,
                  "values near %.3g, such as a mask's, set the scale to %.3g, and much of the rest would "
                  "become 0. Leave the tensor out with --exclude, %s with --ignore-beyond %.0e, or accept "
                  "this with --keep-outliers",
                  range.far, range.scale,
                  with_states ? "start again from the batches alone" : "set those values aside", bound);
}

/* quantize-model judges a tensor by its companions, so neither is judged here. */
static bool is_judged_elsewhere(const json_t *tensors, const char *name) {
    json_t *crest = json_sprintf("%s" CALIBRATION_CREST_SUFFIX, name);
    const size_t length = calibration_owner_length(name);
    json_t *owner = length ? json_stringn(name, length) : NULL;
    const bool found = (owner && json_object_get(tensors, json_string_value(owner))) ||
                       (crest && json_object_get(tensors, json_string_value(crest)));
    json_decref(crest);
    json_decref(owner);
    return found;
}

bool refuse_outliers(const magnitudes *seen, json_t *table, const qnt_encoding *encoding, failure *why) {
    const char *name;
    json_t *entry;
    json_object_foreach(json_object_get(table, "tensors"), name, entry) {
        if (is_judged_elsewhere(json_object_get(table, "tensors"), name))
            continue;
        const size_t listed = json_array_size(json_object_get(entry, "min"));
        for (size_t channel = 0; channel < listed || channel == 0; channel++) {
            if (!check_channel(magnitudes_find(seen, name), seen->with_states, entry, channel, encoding, why))
                return listed ? failed_in(why, "tensor '%s': channel %zu", name, channel)
                              : failed_in(why, "tensor '%s'", name);
        }
    }
    return true;
}

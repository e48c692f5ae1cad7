/* An .mnn file, quantized with a range for every tensor. Whatever is written must be a valid model again. */
#include <stdlib.h>
#include <string.h>

#include "models/mnn/from_ranges.h"
#include "models/mnn/hazards.h"
#include "models/mnn/write.h"

enum { MOST_RANGES = 64 };

static int compare_entries(const void *a, const void *b) {
    return strcmp(((const calibration_entry *)a)->name, ((const calibration_entry *)b)->name);
}

static bool calibrate(mnn_plan *plan, failure *why) {
    static float limits[] = {-1, 2, 9};
    calibration_entry entries[MOST_RANGES];
    calibration_table table = {.entries = entries};
    if (!mnn_mark_tensors_to_calibrate(plan, why))
        return false;
    for (size_t g = 0; g < plan->model->graph_count; g++) {
        for (size_t t = 0; t < plan->model->graphs[g].tensor_count && table.count < MOST_RANGES; t++) {
            char *name = plan->graphs[g].tensors[t].table_name;
            if (name)
                entries[table.count++] = (calibration_entry){name, 1, limits, &limits[1 + t % 2]};
        }
    }
    qsort(entries, table.count, sizeof *entries, compare_entries);
    return mnn_plan_from_ranges(plan, &table, why) && mnn_check_hazards(plan, true, why);
}

static void check_result(const mnn_result *result, const mnn_plan *before) {
    const input_file file = {.bytes = result->bytes, .size = result->size};
    mnn_model model;
    mnn_plan plan;
    failure why;
    if (!mnn_model_read(&model, &file, &why) || !mnn_plan_start(&plan, &model, &why) ||
        plan.layer_count != before->layer_count)
        abort();
    for (size_t i = 0; i < plan.layer_count; i++)
        if (before->layers[i].scales && !flat_has(plan.layers[i].convolution, CONV_IDST))
            abort();
    mnn_plan_free(&plan);
    mnn_model_free(&model);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const input_file file = {.bytes = data, .size = size};
    mnn_model model;
    mnn_plan plan = {0};
    mnn_result result = {0};
    failure why;
    if (mnn_model_read(&model, &file, &why) && mnn_plan_start(&plan, &model, &why) &&
        calibrate(&plan, &why) && mnn_write(&plan, &result, &why))
        check_result(&result, &plan);
    free(result.bytes);
    mnn_plan_free(&plan);
    mnn_model_free(&model);
    return 0;
}

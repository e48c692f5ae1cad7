#include "models/mnn/shrink.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "formats/mnn/splice.h"

static int compare_positions(const void *a, const void *b) {
    const size_t left = ((const flat_object *)a)->at;
    const size_t right = ((const flat_object *)b)->at;
    return (left > right) - (left < right);
}

/* References inside most parameter tables are unknown here. They cannot span a cut as long as each op's
 * objects lie together, which is how MNN writes them. */
static const char *find_obstacle(flat_object *ops, size_t count) {
    qsort(ops, count, sizeof *ops, compare_positions);
    for (size_t i = 0; i < count; i++) {
        const size_t weights = flat_child(mnn_op_parameter(ops[i], MNN_TAG_CONVOLUTION), CONV_WEIGHT).at;
        if (mnn_op_hides_tables(ops[i]))
            return "an op has nested parameters (a loop or a plugin, for example), which cannot be moved";
        if (i + 1 < count && ops[i + 1].at <= qnt_max_size(flat_child(ops[i], OP_PARAMETER).at, weights))
            return "the file is not laid out as MNN writes it";
    }
    return NULL;
}

/* Only counts if `ops` is NULL. */
static size_t list_ops(const mnn_model *model, flat_object *ops) {
    size_t count = 0;
    for (size_t g = 0; g < model->graph_count; g++) {
        for (size_t i = 0; ops && i < model->graphs[g].op_count; i++)
            ops[count + i] = flat_item(model->graphs[g].ops, i);
        count += model->graphs[g].op_count;
    }
    return count;
}

static size_t list_cuts(const mnn_plan *plan, flat_cut *cuts) {
    size_t count = 0;
    for (size_t i = 0; i < plan->layer_count; i++) {
        const mnn_layer *layer = &plan->layers[i];
        const size_t begin = flat_element(flat_child(layer->convolution, CONV_WEIGHT).at, 0);
        const size_t size = layer->rows * layer->cols * sizeof(float) / FLAT_ALIGNMENT * FLAT_ALIGNMENT;
        if (layer->scales && size > 0)
            cuts[count++] = (flat_cut){.begin = begin, .end = begin + size};
    }
    return count;
}

bool mnn_append_shrunk(flat_builder *front, const mnn_plan *plan, const char **obstacle) {
    const mnn_model *model = plan->model;
    flat_object *ops = calloc(list_ops(model, NULL) + 1, sizeof *ops);
    flat_cut *cuts = calloc(plan->layer_count + 1, sizeof *cuts);
    bool ok = false;
    if (ops && cuts) {
        const size_t count = list_cuts(plan, cuts);
        *obstacle = count > 0 ? find_obstacle(ops, list_ops(model, ops)) : NULL;
        ok = flat_splice(front, model->file->bytes, model->file->size, cuts, *obstacle ? 0 : count, obstacle);
    } else {
        failed_memory(front->why);
    }
    free(ops);
    free(cuts);
    return ok;
}

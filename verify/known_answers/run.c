#include "verify/known_answers/run.h"

#include <string.h>

#include "verify/known_answers/op.h"

extern const op_row affine_ops[], calibrate_ops[], range_ops[], layers_ops[], mnn_ops[];

static const op_row *find_op(op_case *c) {
    static const op_row *const sets[] = {affine_ops, calibrate_ops, range_ops, layers_ops, mnn_ops};
    const char *name = op_text(c, "op");
    for (size_t set = 0; set < sizeof sets / sizeof sets[0]; set++) {
        for (const op_row *row = sets[set]; row->name; row++) {
            if (strcmp(row->name, name) == 0)
                return row;
        }
    }
    op_fail(c, "unknown op \"%s\"", name);
}

static bool gives(op_case *c, op_precision precision, json_t *actual) {
    const bool same = op_compare(c, precision, actual, json_object_get(c->fields, "expected"));
    json_decref(actual);
    return same;
}

static bool run_and_compare(op_case *c) {
    if (setjmp(c->bail_out) != 0)
        return c->refusal != QNT_OK && gives(c, OP_F32, op_error(c->refusal));
    const op_row *op = find_op(c);
    op_field(c, "expected");
    return gives(c, op->precision, op->run(c));
}

bool known_answer_holds(const json_t *fields, failure *why) {
    op_case c = {.fields = fields, .why = why};
    const bool passed = run_and_compare(&c);
    op_release(&c);
    return passed;
}

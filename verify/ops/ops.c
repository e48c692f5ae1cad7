#include "verify/ops/ops.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "verify/ops/compare.h"
#include "verify/ops/op_sets.h"

#define DECLARE_OP_SET(name) extern const op_row name[];
OP_SETS(DECLARE_OP_SET)

struct op_block {
    struct op_block *next;
    max_align_t data[];
};

void op_fail(op_case *c, const char *format, ...) {
    va_list values;
    va_start(values, format);
    vsnprintf(c->why->message, sizeof c->why->message, format, values);
    va_end(values);
    longjmp(c->bail_out, 1);
}

void *op_allocate(op_case *c, size_t count, size_t size) {
    const size_t most_bytes = (size_t)1 << 30;
    if (size > 0 && count > most_bytes / size)
        op_fail(c, "it needs a buffer of more than 1 GiB");
    struct op_block *block = calloc(1, sizeof *block + count * size);
    if (!block)
        op_fail(c, "out of memory");
    block->next = c->blocks;
    c->blocks = block;
    return block->data;
}

void op_release(op_case *c) {
    while (c->blocks) {
        struct op_block *next = c->blocks->next;
        free(c->blocks);
        c->blocks = next;
    }
}

static const op_row *find_op(op_case *c) {
#define OP_SET_ROW(name) name,
    static const op_row *const sets[] = {OP_SETS(OP_SET_ROW)};
    const char *name = op_text(c, "op");
    for (size_t set = 0; set < sizeof sets / sizeof sets[0]; set++) {
        for (const op_row *row = sets[set]; row->name; row++) {
            if (strcmp(row->name, name) == 0)
                return row;
        }
    }
    op_fail(c, "unknown op \"%s\"", name);
}

static bool run_and_compare(op_case *c) {
    if (setjmp(c->bail_out) != 0)
        return false;
    const op_row *op = find_op(c);
    const json_t *expected = op_field(c, "expected");
    json_t *actual = op->run(c);
    const bool same = op_compare(c, op->precision, actual, expected);
    json_decref(actual);
    return same;
}

bool ops_run_case(const json_t *fields, failure *why) {
    op_case c = {.fields = fields, .why = why};
    const bool passed = run_and_compare(&c);
    op_release(&c);
    return passed;
}

/* A case's way out, and its memory. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "verify/known_answers/op.h"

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

void op_try(op_case *c, qnt_status status) {
    c->refusal = status;
    if (status != QNT_OK)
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

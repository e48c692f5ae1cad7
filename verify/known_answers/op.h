/* What the handler of an `op` in a vector file works with. A handler reads the case's fields, calls the
 * public API and returns what happened, in the form of the case's `expected`. */
#ifndef VERIFY_KNOWN_ANSWERS_OP_H
#define VERIFY_KNOWN_ANSWERS_OP_H

#include <setjmp.h>

#include "quantkern.h"
#include "support/json.h"

typedef struct op_case {
    const json_t *fields;
    /* A handler sets these where a case allows a difference: in all numbers, or in those under one key. */
    double tolerance;
    const char *tolerant_key;

    /* The runner's own. */
    failure *why;
    qnt_status refusal;
    jmp_buf bail_out;
    struct op_block *blocks;
} op_case;

typedef json_t *op_handler(op_case *c);

/* What an expected number is rounded to before it is compared with a real. */
typedef enum op_precision { OP_F32, OP_F64 } op_precision;

/* A set of these ends with {0}. */
typedef struct op_row {
    const char *name;
    op_handler *run;
    op_precision precision;
} op_row;

/* Fails the case and does not return. So do the readers below, for a missing or mistyped field; a handler
 * therefore reads its fields before it takes anything that must be freed. */
PRINTF_LIKE(2) _Noreturn void op_fail(op_case *c, const char *format, ...);

/* Unless the status is QNT_OK, ends the handler in the same way, with op_error(status) as its result. */
void op_try(op_case *c, qnt_status status);

/* Zeroed memory that lasts until the runner calls op_release. */
void *op_allocate(op_case *c, size_t count, size_t size);
void op_release(op_case *c);

/* The field of that name. */
const json_t *op_field(op_case *c, const char *key);
bool op_has(const op_case *c, const char *key);
bool op_flag(op_case *c, const char *key);
const char *op_text(op_case *c, const char *key);
size_t op_choice(op_case *c, const char *key, const char *const *names); /* which of names, ended by NULL */
double op_double(op_case *c, const char *key);                           /* also "nan", "inf" and "-inf" */
float op_float(op_case *c, const char *key);
int64_t op_integer(op_case *c, const char *key, int64_t min, int64_t max);
int32_t op_int32(op_case *c, const char *key);
size_t op_size(op_case *c, const char *key); /* up to 2^31 - 1 */
qnt_ties op_ties(op_case *c);                /* even if absent */
double *op_doubles(op_case *c, const char *key, size_t *n);
float *op_floats(op_case *c, const char *key, size_t *n);
void *op_codes(op_case *c, const char *key, qnt_type type, size_t *n); /* of a whole-byte integer type */
uint8_t *op_hex(op_case *c, const char *key, size_t *n);

/* A list of numbers that lies deeper in the case. `what` names it in a failure. */
double *op_doubles_in(op_case *c, const json_t *list, const char *what, size_t *n);

/* Results. */
json_t *op_error(qnt_status status); /* {"error": "argument"}, "empty" or "format" */
json_t *op_real(double value);
json_t *op_float_list(const float *values, size_t n);
json_t *op_code_list(const void *codes, qnt_type type, size_t n);
json_t *op_hex_text(const void *bytes, size_t n);

/* For the runner. A failure in c->why gives the path to the first difference, and both values. */
bool op_compare(const op_case *c, op_precision precision, const json_t *actual, const json_t *expected);

#endif

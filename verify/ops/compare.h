/* Compares what a case gave with what it expects. */
#ifndef VERIFY_OPS_COMPARE_H
#define VERIFY_OPS_COMPARE_H

#include "verify/ops/op.h"

/* A failure in c->why gives the path to the first difference, and both values. */
bool op_compare(const op_case *c, op_precision precision, const json_t *actual, const json_t *expected);

#endif

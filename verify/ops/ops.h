/* Runs the cases of a vector file through the public API. */
#ifndef VERIFY_OPS_OPS_H
#define VERIFY_OPS_OPS_H

#include "support/json.h"

/* On the tier in use. An unknown op or a malformed case fails like a wrong result. */
bool ops_run_case(const json_t *fields, failure *why);

#endif

/* Finds what went wrong in a trial, and puts it in words. */
#ifndef VERIFY_MISMATCH_H
#define VERIFY_MISMATCH_H

#include "verify/arena.h"

/* Each returns false after describing the fault, as a failure does. */

bool check_margins(const trial *t, failure *why);

/* `expected` is the same trial on scalar. */
bool check_same_buffers(const trial *expected, const trial *t, failure *why);

bool failed_by_crash(const trial *t, crash how, failure *why);

#endif

/* Runs the cases of a vector file through the public API. */
#ifndef VERIFY_KNOWN_ANSWERS_RUN_H
#define VERIFY_KNOWN_ANSWERS_RUN_H

#include "support/json.h"

/* On the tier in use. An unknown op or a malformed case fails like a wrong result. */
bool known_answer_holds(const json_t *fields, failure *why);

#endif

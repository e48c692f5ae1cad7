/* Why something failed, in words for the user. A function that takes a `failure *` fills it exactly when it
 * returns false or NULL. The setters all return false, so that `return failed(why, ...)` works. */
#ifndef QNT_SUPPORT_FAILURE_H
#define QNT_SUPPORT_FAILURE_H

#include "quantkern/base.h"

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* The message may hold users' text as it came: show it through text_print. */
typedef struct failure {
    char message[2048];
} failure;

PRINTF_LIKE(2) bool failed(failure *why, const char *format, ...);

/* "MESSAGE: what errno says". */
PRINTF_LIKE(2) bool failed_errno(failure *why, const char *format, ...);

/* Puts "PLACE: " before the message that is there. A long place is shortened to keep the cause. */
PRINTF_LIKE(2) bool failed_in(failure *why, const char *format, ...);

bool failed_memory(failure *why);

/* True for QNT_OK; otherwise fails with the status's own sentence. */
bool status_ok(qnt_status status, failure *why);

#endif

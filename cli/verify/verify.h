/* What the parts of `quantkern verify` share. */
#ifndef QNT_CLI_VERIFY_VERIFY_H
#define QNT_CLI_VERIFY_VERIFY_H

#include "cli/common/command.h"
#include "verify/selection.h"

typedef struct verify_request {
    verify_selection selection;
    uint64_t seed;
    bool json;
} verify_request;

typedef struct verify_outcome {
    size_t passed, failed;
} verify_outcome;

/* Ends the output, with "N passed, N failed" or with `report` and those counts as JSON, and drops the
 * reference. Returns the exit status. */
int verify_finish(const verify_request *request, verify_outcome outcome, json_t *report);

/* "FAILED what: why" on stdout, unless the output is JSON. */
void verify_print_failure(const verify_request *request, const char *what, const failure *why);

/* The modes. Each returns the exit status. */
int verify_kernels(const verify_request *request);
int verify_print_digests(const verify_request *request);
int verify_exhaustively(const verify_request *request, size_t sample);
int verify_vectors(const verify_request *request, const char *path);

#endif

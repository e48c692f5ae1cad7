/* How every mode of `verify` reports. */
#include "cli/verify/verify.h"
#include "support/progress.h"
#include "support/text.h"

void verify_print_failure(const verify_request *request, const char *what, const failure *why) {
    if (request->json)
        return;
    progress_clear();
    fputs("FAILED ", stdout);
    text_print(stdout, what);
    fputs(": ", stdout);
    text_print(stdout, why->message);
    putchar('\n');
}

int verify_finish(const verify_request *request, verify_outcome outcome, json_t *report) {
    progress_clear();
    json_object_set_new(report, "passed", json_integer((json_int_t)outcome.passed));
    json_object_set_new(report, "failed", json_integer((json_int_t)outcome.failed));
    if (!request->json) {
        json_decref(report);
        printf("%zu passed, %zu failed\n", outcome.passed, outcome.failed);
    } else if (cli_print_json(report) != CLI_OK) {
        return CLI_ERROR;
    }
    return outcome.failed ? CLI_CHECK_FAILED : CLI_OK;
}

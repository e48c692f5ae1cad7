/* The harness of `quantkern verify`, on the tier that the dispatcher picks. Each argument is a pattern for
 * the kernels or families to check; without any, it checks all. */
#include <fnmatch.h>
#include <stdio.h>

#include "quantkern.h"
#include "verify/harness.h"

static bool is_chosen(const catalog_kernel *kernel, char **patterns) {
    for (char **pattern = patterns; *pattern; pattern++) {
        if (fnmatch(*pattern, kernel->name, 0) == 0 || fnmatch(*pattern, kernel->family, 0) == 0)
            return true;
    }
    return !*patterns;
}

static int refuse(const char *message) {
    fprintf(stderr, "verify: %s\n", message);
    return 2;
}

int main(int argc, char **argv) {
    (void)argc;
    harness h;
    harness_check check;
    const qnt_status status = qnt_active_kernels(&check.kernels);
    if (status != QNT_OK)
        return refuse(qnt_status_string(status));
    if (!harness_start(&h, &check.why))
        return refuse(check.why.message);

    unsigned passes = 0, failures = 0;
    for (const catalog_kernel *kernel = catalog; kernel < catalog + catalog_size; kernel++) {
        if (!is_chosen(kernel, argv + 1))
            continue;
        harness_check_kernel(&h, kernel, 0, &check, 1);
        if (check.passed)
            printf("ok     %s\n", kernel->name);
        else
            printf("FAILED %s: %s\n", kernel->name, check.why.message);
        fflush(stdout);
        passes += check.passed;
        failures += !check.passed;
    }
    harness_stop(&h);
    if (passes + failures == 0)
        return refuse("no kernel or family matches");
    printf("isa: %s\n%u passed, %u failed\n", qnt_isa(), passes, failures);
    return failures != 0;
}

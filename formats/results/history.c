#include "formats/results/history.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "formats/results/results.h"

static bool make_parents(char *path, failure *why) {
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(path, 0777) != 0 && errno != EEXIST)
            return failed_errno(why, "%s", path);
        *slash = '/';
    }
    return true;
}

output_file *history_open(const char *folder, const json_t *context, failure *why) {
    char time[32] = {0}, *path = NULL;
    size_t length = 0;
    for (const char *c = results_text(context, "date"); *c && length < sizeof time - 1; c++) {
        if (isalnum((unsigned char)*c))
            time[length++] = *c;
    }
    if (asprintf(&path, "%s/%s/%s-%s.json", *folder ? folder : ".", results_text(context, "machine"),
                 results_text(context, "commit"), time) < 0) {
        failed_memory(why);
        return NULL;
    }
    output_file *output = make_parents(path, why) ? output_open(path, why) : NULL;
    free(path);
    return output;
}

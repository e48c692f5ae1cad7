#include "bench/sizes.h"

#include <stdlib.h>
#include <string.h>

bool bench_read_number(const char **text, const char *before, size_t *number) {
    const size_t skipped = strlen(before);
    if (strncmp(*text, before, skipped) != 0 || (*text)[skipped] < '1' || (*text)[skipped] > '9')
        return false;
    char *end = NULL;
    const unsigned long long value = strtoull(*text + skipped, &end, 10);
    if (value > 1U << 30)
        return false;
    *number = (size_t)value;
    *text = end;
    return true;
}

const char *bench_read_length(const bench_case *source, const char *text, bench_size *size) {
    size_t count = 0;
    const bool number = bench_read_number(&text, "", &count);
    const size_t unit = strcmp(text, "Ki") == 0 ? BENCH_KI : strcmp(text, "Mi") == 0 ? BENCH_MI : !*text;
    if (!number || !unit || count > 64 * (size_t)BENCH_MI / unit)
        return "a length from 1 to 64Mi, such as 1000, 48Ki or 2Mi";
    size->dims[0] = count * unit;
    return size->dims[0] < source->multiple
               ? "a length of at least one block, or one row: 4Ki for ggml's searches"
               : NULL;
}

const char *bench_check_layer(double inputs, double weights, double outputs, double products) {
    const double most = 128.0 * BENCH_MI;
    if (inputs > most || weights > most || outputs > most)
        return "at most 128Mi elements in each of the input, the weights and the output";
    return products > 0x1p37 ? "at most 2^37 products, since scalar code checks the output" : NULL;
}

const char *bench_read_matrix(const char *text, size_t *m, size_t *n, size_t *k) {
    if (!bench_read_number(&text, "", m) || !bench_read_number(&text, "x", n) ||
        !bench_read_number(&text, "x", k) || *text)
        return "ROWSxOUTPUTSxINPUTS, such as 1x576x1536";
    const double rows = (double)*m, outputs = (double)*n, inputs = (double)*k;
    return bench_check_layer(rows * inputs, outputs * inputs, rows * outputs, rows * outputs * inputs);
}

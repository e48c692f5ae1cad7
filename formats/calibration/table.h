/* Reads the calibration table: the JSON that `quantkern calibrate -o` writes.
 *
 * An entry's range is what counts. Its scale and zero point follow from the range for any type and scheme, so
 * a hand-written table needs only {"tensors": {NAME: {"min": ..., "max": ...}}}. */
#ifndef QNT_FORMATS_CALIBRATION_TABLE_H
#define QNT_FORMATS_CALIBRATION_TABLE_H

#include "quantkern/quantize.h"
#include "support/failure.h"

#define CALIBRATION_TABLE_FORMAT "quantkern-calibration"
#define CALIBRATION_TABLE_VERSION 1

/* After a tensor's name, it names the ratio of that tensor's largest magnitude to its typical one. */
#define CALIBRATION_CREST_SUFFIX ":crest"

typedef struct calibration_entry {
    char *name;
    size_t channels;    /* at least 1; exactly 1 unless the table is per axis */
    float *mins, *maxs; /* finite and in order */
} calibration_entry;

typedef struct calibration_table {
    /* What the ranges were chosen for: int8 and the type's usual scheme, unless the table says. The
     * granularity is QNT_PER_TENSOR or QNT_PER_AXIS. */
    qnt_encoding encoding;
    bool has_type, has_scheme;
    calibration_entry *entries; /* sorted by name */
    size_t count;
} calibration_table;

/* A failure names the path, and the tensor if it concerns one. It leaves the table zeroed. */
bool calibration_table_read(calibration_table *table, const char *path, failure *why);
bool calibration_table_parse(calibration_table *table, const void *bytes, size_t size, failure *why);

/* Also takes a zeroed table. */
void calibration_table_free(calibration_table *table);

/* NULL if no entry has that name. */
const calibration_entry *calibration_table_find(const calibration_table *table, const char *name);

/* qnt_params_from_range for each of the entry's channels. */
bool calibration_entry_params(const calibration_entry *entry, const qnt_encoding *encoding, float *scales,
                              int32_t *zero_points, failure *why);

#endif

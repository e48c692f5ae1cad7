/* Calibration: choosing a range from data, in one call or over a stream of batches.
 *
 * NaNs and infinities are skipped and counted. A zero in a range is +0. Except for the moving average, a
 * range has the same bits however the data was ordered, cut into batches, or split and merged.
 *
 * Everything here may allocate. If QNT_ERROR_MEMORY interrupts observing or merging, the observer holds part
 * of a batch, so every later call on it gives that error until it is reset. Calls that take a const handle
 * may run at the same time as each other.
 */
#ifndef QUANTKERN_CALIBRATE_H
#define QUANTKERN_CALIBRATE_H

#include "base.h"
#include "quantize.h"
#include "tensor.h"
#include "threads.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The last three work on a histogram whose bin is the top 20 bits of the float32 value. It takes at most
 * about 8 MiB for a channel, and typically under 200 KiB. A bin stands for its edge nearer zero. */
typedef enum qnt_method {
    QNT_METHOD_MINMAX = 0,         /* the extremes */
    QNT_METHOD_MOVING_AVERAGE = 1, /* the first batch's extremes, then alpha * batch's + (1 - alpha) * old */
    QNT_METHOD_PERCENTILE = 2,     /* see qnt_percentile_rule */
    QNT_METHOD_ENTROPY = 3,        /* the threshold on |x| of least Kullback-Leibler divergence */
    QNT_METHOD_MSE = 4             /* the candidate range of least squared error after quantizing */
} qnt_method;

/* With the n finite values sorted as v[0 ... n - 1], and the percentile p. The exact rules keep every value,
 * so their memory grows with the data, and they pay no attention to the scheme. */
typedef enum qnt_percentile_rule {
    /* Asymmetric: the bins of v[round(q / 100 * (n - 1))] for q = 100 - p and p. Symmetric: [-T, T] cut to
     * the extremes, T being the bin of the ceil(n * p / 100)-th smallest |x|. [0, 0] gives way to the
     * extremes. */
    QNT_RULE_HISTOGRAM = 0,
    QNT_RULE_NEAREST = 1, /* exact: qnt_percentile_range for 100 - p and p */
    QNT_RULE_OUTWARD = 2  /* exact, in float64: v[floor(n * ((100 - p) / 100))] to v[ceil(n * (p / 100))] */
} qnt_percentile_rule;

#define QNT_USUAL_PERCENTILE 99.99
#define QNT_USUAL_ALPHA 0.01
#define QNT_DEFAULT_BINS 2048
#define QNT_MAX_BINS 65536

/* All zeros, or a NULL pointer, is min/max per tensor. Fields of other methods than the chosen one are
 * ignored. A value outside those stated is QNT_ERROR_OPTION. */
typedef struct qnt_calibration {
    qnt_method method;
    qnt_percentile_rule rule;
    double percentile;  /* required by the percentile method: 50 to 100 */
    double alpha;       /* required by the moving average: above 0, at most 1 */
    uint32_t bins;      /* of the entropy search, at most QNT_MAX_BINS; 0 for QNT_DEFAULT_BINS */
    int32_t axis;       /* negative counts from the end */
    bool per_channel;   /* a range for each index along `axis` */
    bool count_clipped; /* a moving average also keeps a histogram, so that its `clipped` is known */
    uint64_t reserved[4];
} qnt_calibration;

/* ---- One tensor ---- */

/* Like qnt_minmax, but each group's range is chosen by the method, for codes of that encoding. The groups
 * are the encoding's: `per_channel` and `axis` of the calibration are not used.
 * Errors: those of qnt_minmax; QNT_ERROR_TYPE for a code type that prescribes its blocks. */
QNT_API qnt_status qnt_calibrate(const qnt_tensor *x, const qnt_calibration *calibration,
                                 const qnt_encoding *encoding, float *mins, float *maxs, size_t count,
                                 const qnt_threads *threads);

/* Exact percentiles of the finite values, without interpolation. x is not changed, and scratch memory is
 * typically under a tenth of its size. A percentage p selects v[round(p / 100 * (n - 1))], halves going up;
 * that is computed in float32 for up to 2^24 values, and in float64 for more.
 * Errors: QNT_ERROR_OPTION unless 0 <= lower <= upper <= 100; QNT_ERROR_EMPTY. */
QNT_API qnt_status qnt_percentile_range(const qnt_tensor *x, double lower, double upper, float *min,
                                        float *max);

/* ---- A stream of batches ---- */

typedef struct qnt_observer qnt_observer;

/* Release the observer with qnt_observer_free, which also takes NULL. */
QNT_API qnt_status qnt_observer_create(const qnt_calibration *calibration, qnt_observer **observer);
QNT_API void qnt_observer_free(qnt_observer *observer);

/* Forgets all data, and the number of channels; keeps the calibration. */
QNT_API void qnt_observer_reset(qnt_observer *observer);

/* Adds one batch of any real type. Shapes may vary, except that the first batch with any elements fixes the
 * number of channels. Errors: QNT_ERROR_AXIS, QNT_ERROR_SHAPE (another number of channels). */
QNT_API qnt_status qnt_observe(qnt_observer *observer, const qnt_tensor *x, const qnt_threads *threads);

/* For a batch too large to hold. x has the whole batch's shape, but x->data holds only its elements `first`
 * to `first + n - 1`. The part with `first` = 0 starts a new batch. Ranges are those of qnt_observe; the
 * mean's last bits may differ. Errors: also QNT_ERROR_SHAPE for elements past the end. */
QNT_API qnt_status qnt_observe_part(qnt_observer *observer, const qnt_tensor *x, size_t first, size_t n,
                                    const qnt_threads *threads);

/* 1 per tensor. Per channel it is 0 until there is data. */
QNT_API size_t qnt_observer_channels(const qnt_observer *observer);

/* The calibration in force, with ignored fields cleared. Valid as long as the observer. */
QNT_API const qnt_calibration *qnt_observer_calibration(const qnt_observer *observer);

typedef struct qnt_statistics {
    double min, max;        /* the method's range, before widening; +inf and -inf without finite values */
    double lowest, highest; /* the extremes, likewise */
    double mean;            /* min/max and moving average: of the batches' means. Exact rules: of the values.
                               Histograms: of what their bins stand for */
    uint64_t batches;       /* that had a finite value */
    uint64_t finite, non_finite;
    uint64_t clipped; /* finite values outside [min, max]; by whole bins, unless the rule is exact.
                         Always 0 for a moving average without `count_clipped` */
    uint64_t reserved[4];
} qnt_statistics;

/* These three reflect all data so far. They write one entry for each channel, so `count` must equal
 * qnt_observer_channels (QNT_ERROR_COUNT). The encoding (NULL for asymmetric int8) says what codes the range
 * is for; its granularity is not used. Errors: QNT_ERROR_TYPE for a type that prescribes its blocks. */

QNT_API qnt_status qnt_observer_statistics(const qnt_observer *observer, const qnt_encoding *encoding,
                                           qnt_statistics *statistics, size_t count,
                                           const qnt_threads *threads);

/* The ranges in float32. Errors: QNT_ERROR_EMPTY if there is no channel, or one has no finite value. */
QNT_API qnt_status qnt_observer_ranges(const qnt_observer *observer, const qnt_encoding *encoding,
                                       float *mins, float *maxs, size_t count, const qnt_threads *threads);

/* qnt_observer_ranges, then qnt_params_from_range: what qnt_quantize takes. `zero_points` may be NULL if
 * they are all 0. */
QNT_API qnt_status qnt_observer_choose_params(const qnt_observer *observer, const qnt_encoding *encoding,
                                              float *scales, int32_t *zero_points, size_t count,
                                              const qnt_threads *threads);

/* Codes of any width: 0 to 2^bits - 1 if asymmetric, within +-(2^(bits - 1) - 1) if symmetric. */
typedef struct qnt_code_width {
    int32_t bits; /* required: 1 to 31, but at least 2 if symmetric */
    qnt_scheme scheme;
    qnt_ties ties;
    bool keep_range; /* as in qnt_encoding */
    uint64_t reserved[2];
} qnt_code_width;

/* One channel's parameters by the formulas of qnt_scheme, but computed in float64. The scale lies within
 * float32's normal range; round it once to quantize with it.
 * Errors: QNT_ERROR_OPTION, QNT_ERROR_EMPTY, QNT_ERROR_COUNT (no such channel). */
QNT_API qnt_status qnt_observer_params(const qnt_observer *observer, size_t channel,
                                       const qnt_code_width *width, double *scale, int32_t *zero_point);

/* Adds what `from` has seen to another observer, which keeps its own calibration. Both must keep the same
 * thing (extremes, a histogram, or values under one rule) along the same axis. So a histogram gathered for
 * one method can be merged into an empty observer to try another.
 * Errors: QNT_ERROR_ORDER_DEPENDENT for a moving average; QNT_ERROR_MISMATCH, also if `from` is `into`;
 * QNT_ERROR_SHAPE for different numbers of channels; QNT_ERROR_TOO_LARGE past 2^62 values. */
QNT_API qnt_status qnt_observer_merge(qnt_observer *into, const qnt_observer *from);

/* Writes the state in a versioned, checksummed, little-endian form, and its length to *size. With a NULL
 * buffer it only gives the length. Errors: QNT_ERROR_BUFFER. */
QNT_API qnt_status qnt_observer_save(const qnt_observer *observer, void *buffer, size_t capacity,
                                     size_t *size);

/* Makes an observer that carries on where the saved one stopped.
 * Errors: QNT_ERROR_FORMAT, QNT_ERROR_VERSION. */
QNT_API qnt_status qnt_observer_load(const void *data, size_t size, qnt_observer **observer);

/* ---- Observers by name, all with one calibration ---- */

/* The set owns its observers and copies of their names. Both stay valid until it is freed. Different
 * observers of one set may be fed at the same time. */
typedef struct qnt_observer_set qnt_observer_set;

/* Every saved state starts with these 8 bytes. */
#define QNT_STATE_MAGIC "QNTSTATE"

QNT_API qnt_status qnt_observer_set_create(const qnt_calibration *calibration, qnt_observer_set **set);
QNT_API void qnt_observer_set_free(qnt_observer_set *set);

/* Resets every observer, and keeps the names. */
QNT_API void qnt_observer_set_reset(qnt_observer_set *set);

/* The observer of that name, which is created at its first mention. */
QNT_API qnt_status qnt_observer_set_get(qnt_observer_set *set, const char *name, qnt_observer **observer);

/* Errors: QNT_ERROR_NOT_FOUND. */
QNT_API qnt_status qnt_observer_set_find(const qnt_observer_set *set, const char *name,
                                         const qnt_observer **observer);

/* Entries are numbered from 0 in order of first mention. Errors: QNT_ERROR_NOT_FOUND past the last. */
QNT_API size_t qnt_observer_set_size(const qnt_observer_set *set);
QNT_API qnt_status qnt_observer_set_entry(const qnt_observer_set *set, size_t index, const char **name,
                                          const qnt_observer **observer);

QNT_API const qnt_calibration *qnt_observer_set_calibration(const qnt_observer_set *set);

/* As for one observer, name by name. A merge that is refused changes nothing. */
QNT_API qnt_status qnt_observer_set_merge(qnt_observer_set *into, const qnt_observer_set *from);
QNT_API qnt_status qnt_observer_set_save(const qnt_observer_set *set, void *buffer, size_t capacity,
                                         size_t *size);
QNT_API qnt_status qnt_observer_set_load(const void *data, size_t size, qnt_observer_set **set);

#ifdef __cplusplus
}
#endif
#endif

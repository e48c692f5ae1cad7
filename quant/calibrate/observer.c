/* An observer's life: creating, feeding and merging. */
#include "quant/calibrate/observer.h"

#include "dispatch/platform.h"
#include "quant/calibrate/feed.h"
#include "quant/checks.h"

qnt_status qnt_observer_create(const qnt_calibration *calibration, qnt_observer **observer) {
    qnt_calibration checked;
    QNT_REQUIRE(observer, QNT_ERROR_NULL);
    QNT_TRY(qnt_check_calibration(calibration, &checked));
    qnt_observer *made = qnt_allocate(sizeof *made);
    QNT_REQUIRE(made, QNT_ERROR_MEMORY);
    made->calibration = checked;
    qnt_observer_reset(made);
    *observer = made;
    return QNT_OK;
}

void qnt_observer_reset(qnt_observer *observer) {
    if (!observer)
        return;
    for (size_t i = 0; i < observer->count; i++)
        qnt_channel_free(&observer->channels[i]);
    const bool per_channel = observer->calibration.per_channel;
    if (per_channel)
        qnt_release(observer->channels);
    observer->only = qnt_empty_channel();
    observer->channels = per_channel ? NULL : &observer->only;
    observer->count = per_channel ? 0 : 1;
    observer->damaged = false;
}

void qnt_observer_free(qnt_observer *observer) {
    qnt_observer_reset(observer);
    qnt_release(observer);
}

size_t qnt_observer_channels(const qnt_observer *observer) { return observer ? observer->count : 0; }

const qnt_calibration *qnt_observer_calibration(const qnt_observer *observer) {
    return observer ? &observer->calibration : NULL;
}

qnt_status qnt_observer_recipe(const qnt_observer *observer, qnt_recipe *recipe) {
    QNT_REQUIRE(observer, QNT_ERROR_NULL);
    QNT_REQUIRE(!observer->damaged, QNT_ERROR_MEMORY);
    return qnt_make_recipe(&observer->calibration, recipe);
}

qnt_status qnt_observer_fix_channels(qnt_observer *observer, size_t count) {
    if (observer->count > 0 || count == 0)
        return observer->count == count ? QNT_OK : QNT_ERROR_SHAPE;
    observer->channels = qnt_allocate_array(count, sizeof *observer->channels);
    QNT_REQUIRE(observer->channels, QNT_ERROR_MEMORY);
    for (observer->count = 0; observer->count < count; observer->count++)
        observer->channels[observer->count] = qnt_empty_channel();
    return QNT_OK;
}

/* How many channels x has, and how many elements in a row belong to one. */
static qnt_status observer_find_channels(const qnt_calibration *calibration, const qnt_tensor *x,
                                         size_t *count, size_t *run) {
    *count = *run = 1;
    if (!calibration->per_channel)
        return QNT_OK;
    const int64_t rank = (int64_t)x->rank;
    QNT_REQUIRE(calibration->axis >= -rank && calibration->axis < rank, QNT_ERROR_AXIS);
    const size_t axis = (size_t)(calibration->axis < 0 ? calibration->axis + rank : calibration->axis);
    *count = x->dims[axis];
    for (size_t later = axis + 1; later < x->rank; later++)
        *run *= x->dims[later];
    return QNT_OK;
}

qnt_status qnt_observe_part(qnt_observer *observer, const qnt_tensor *x, size_t first, size_t n,
                            const qnt_threads *threads) {
    qnt_recipe recipe;
    size_t elements, count, run;
    QNT_TRY(qnt_observer_recipe(observer, &recipe));
    QNT_TRY(qnt_check_real_tensor(x, &elements));
    QNT_REQUIRE(first <= elements && n <= elements - first, QNT_ERROR_SHAPE);
    QNT_TRY(observer_find_channels(&observer->calibration, x, &count, &run));
    if (elements == 0)
        return QNT_OK;
    QNT_TRY(qnt_observer_fix_channels(observer, count));
    for (size_t i = 0; first == 0 && i < count; i++)
        qnt_channel_end_batch(&observer->channels[i], observer->calibration.alpha);
    const qnt_status status = qnt_feed_channels(observer->channels, count, &recipe,
                                                (qnt_reals){x->data, x->type, n}, first, run, threads);
    observer->damaged = status != QNT_OK;
    return status;
}

qnt_status qnt_observe(qnt_observer *observer, const qnt_tensor *x, const qnt_threads *threads) {
    size_t n;
    QNT_TRY(qnt_element_count(x, &n));
    return qnt_observe_part(observer, x, 0, n, threads);
}

qnt_status qnt_check_mergeable(const qnt_calibration *into, const qnt_calibration *from) {
    QNT_REQUIRE(into->method != QNT_METHOD_MOVING_AVERAGE && from->method != QNT_METHOD_MOVING_AVERAGE,
                QNT_ERROR_ORDER_DEPENDENT);
    const bool alike = qnt_keeping_of(into) == qnt_keeping_of(from) &&
                       into->per_channel == from->per_channel && into->axis == from->axis;
    return alike && into != from ? QNT_OK : QNT_ERROR_MISMATCH;
}

qnt_status qnt_observer_check_merge(const qnt_observer *into, const qnt_observer *from) {
    QNT_REQUIRE(into && from, QNT_ERROR_NULL);
    QNT_REQUIRE(!into->damaged && !from->damaged, QNT_ERROR_MEMORY);
    QNT_TRY(qnt_check_mergeable(&into->calibration, &from->calibration));
    QNT_REQUIRE(into->count == from->count || into->count == 0 || from->count == 0, QNT_ERROR_SHAPE);
    for (size_t i = 0; i < qnt_min_size(into->count, from->count); i++) {
        const qnt_channel *a = &into->channels[i], *b = &from->channels[i];
        QNT_REQUIRE(qnt_channel_finite(a) + a->non_finite + qnt_channel_finite(b) + b->non_finite <=
                        QNT_MOST_OBSERVED,
                    QNT_ERROR_TOO_LARGE);
    }
    return QNT_OK;
}

qnt_status qnt_observer_merge(qnt_observer *into, const qnt_observer *from) {
    qnt_recipe recipe;
    QNT_TRY(qnt_observer_check_merge(into, from));
    QNT_TRY(qnt_observer_recipe(into, &recipe));
    if (from->count > 0)
        QNT_TRY(qnt_observer_fix_channels(into, from->count));
    qnt_status status = QNT_OK;
    for (size_t i = 0; i < from->count && status == QNT_OK; i++)
        status = qnt_channel_merge(&into->channels[i], &from->channels[i], &recipe);
    into->damaged = status != QNT_OK;
    return status;
}

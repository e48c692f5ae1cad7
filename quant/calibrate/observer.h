/* The inside of an observer. */
#ifndef QNT_QUANT_CALIBRATE_OBSERVER_H
#define QNT_QUANT_CALIBRATE_OBSERVER_H

#include "quant/calibrate/channel.h"

struct qnt_observer {
    qnt_calibration calibration;
    qnt_channel *channels; /* `only`, if it is per tensor */
    size_t count;
    qnt_channel only;
    bool damaged; /* memory ran out halfway through a change */
};

/* Refuses NULL and a damaged observer. */
qnt_status qnt_observer_recipe(const qnt_observer *observer, qnt_recipe *recipe);

/* Gives an observer that has no channels `count` of them. Otherwise it must have that many already. */
qnt_status qnt_observer_fix_channels(qnt_observer *observer, size_t count);

/* Why observers of these calibrations, or these two observers, cannot merge. */
qnt_status qnt_check_mergeable(const qnt_calibration *into, const qnt_calibration *from);
qnt_status qnt_observer_check_merge(const qnt_observer *into, const qnt_observer *from);

#endif

/* The table of kernels for each tier, and the choice of the one in use. */
#ifndef QNT_DISPATCH_DISPATCH_H
#define QNT_DISPATCH_DISPATCH_H

#include <stdatomic.h>

#include "dispatch/kernel_list.h"
#include "dispatch/tiers.h"
#include "quantkern/base.h"

#define QNT_TABLE_FIELD(family, name, type) type *name;
typedef struct qnt_kernels {
    qnt_tier tier;
    bool emulated;
    QNT_KERNELS(QNT_TABLE_FIELD)
} qnt_kernels;

/* NULL if this CPU cannot run the tier. */
const qnt_kernels *qnt_native_kernels(qnt_tier tier);

/* Makes public functions run `kernels`. This is how `verify` supplies an emulated table. */
void qnt_use_kernels(const qnt_kernels *kernels);

extern _Atomic(const qnt_kernels *) qnt_kernels_in_use;
qnt_status qnt_choose_kernels(const qnt_kernels **kernels);

/* A public function that calls another may fetch the table twice, and so mix tiers if qnt_set_isa comes in
 * between. That does no harm, since all give the same bits. */
static inline qnt_status qnt_active_kernels(const qnt_kernels **kernels) {
    *kernels = atomic_load_explicit(&qnt_kernels_in_use, memory_order_acquire);
    return *kernels ? QNT_OK : qnt_choose_kernels(kernels);
}

#endif

/* One tier's table. Compiled once for each tier, native or emulated. It names every kernel of the tier's
 * vocabulary, then each generation's overrides: of two entries for one field, the later counts. */
#include "dispatch/dispatch.h"

_Static_assert(QNT_PASTE(QNT_TIER_, QNT_CELL(parent, QNT_GRANDPARENT)) <=
                   QNT_PASTE(QNT_TIER_, QNT_VOCABULARY),
               "a tier is at most three generations from its vocabulary");

#define QNT_DECLARE(family, name, type)                                             \
    type QNT_KERNEL_OF(name, QNT_VOCABULARY), QNT_KERNEL_OF(name, QNT_GRANDPARENT), \
        QNT_KERNEL_OF(name, QNT_PARENT), KERNEL(name);
QNT_KERNELS(QNT_DECLARE)

#define QNT_ENTRY(name, tier) .name = QNT_INCLUDES(name) ? QNT_KERNEL_OF(name, tier) : NULL,
#define QNT_FROM_VOCABULARY(family, name, type) QNT_ENTRY(name, QNT_VOCABULARY)
#define QNT_FROM_GRANDPARENT(name) QNT_ENTRY(name, QNT_GRANDPARENT)
#define QNT_FROM_PARENT(name) QNT_ENTRY(name, QNT_PARENT)
#define QNT_FROM_SELF(name) QNT_ENTRY(name, QNT_TIER)

#if defined(__GNUC__) || defined(__clang__)
#pragma GCC diagnostic ignored "-Woverride-init"
#endif

// clang-format off
const qnt_kernels KERNEL(table) = {
    .tier = QNT_PASTE(QNT_TIER_, QNT_TIER),
#ifdef QNT_EMULATED
    .emulated = true,
#endif
    QNT_KERNELS(QNT_FROM_VOCABULARY)
    QNT_CELL(overrides, QNT_GRANDPARENT)(QNT_FROM_GRANDPARENT)
    QNT_CELL(overrides, QNT_PARENT)(QNT_FROM_PARENT)
    QNT_CELL(overrides, QNT_TIER)(QNT_FROM_SELF)
};
// clang-format on

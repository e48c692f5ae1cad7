/* One tier's table. Compiled once for each tier, native or emulated. */
#include "dispatch/dispatch.h"

#ifdef QNT_EMULATED
#define QNT_ROW_SYMBOL(name, mark) QNT_PASTE(qnt_##name##_emulated_, QNT_CODE_TIER(mark, QNT_TIER))
#define QNT_TABLE_IS_EMULATED true
#else
#define QNT_ROW_SYMBOL(name, mark) QNT_PASTE(qnt_##name##_, QNT_CODE_TIER(mark, QNT_TIER))
#define QNT_TABLE_IS_EMULATED false
#endif

#define QNT_ROW_DECLARATION(family, name, type, mark) type QNT_ROW_SYMBOL(name, mark);
#define QNT_ROW_ENTRY(family, name, type, mark) .name = QNT_ROW_SYMBOL(name, mark),

QNT_KERNELS(QNT_ROW_DECLARATION)

const qnt_kernels KERNEL(table) = {
    .tier = QNT_PASTE(QNT_TIER_, QNT_TIER), .emulated = QNT_TABLE_IS_EMULATED, QNT_KERNELS(QNT_ROW_ENTRY)};

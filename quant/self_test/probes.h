/* Small runs of the public functions, each summed up in a checksum. */
#ifndef QNT_QUANT_SELF_TEST_PROBES_H
#define QNT_QUANT_SELF_TEST_PROBES_H

#include "quantkern/base.h"

/* Runs them all on the tier in use. Errors: QNT_ERROR_SELF_TEST, QNT_ERROR_MEMORY. */
qnt_status qnt_run_probes(void);

#endif

/* The saved form of observers, which docs/stored-files.md lays out. */
#ifndef QNT_QUANT_CALIBRATE_STATE_H
#define QNT_QUANT_CALIBRATE_STATE_H

#include "quant/calibrate/observer.h"

enum { QNT_STATE_VERSION = 1, QNT_STATE_MAGIC_BYTES = 8, QNT_STATE_CHECKSUM_BYTES = 4 };
typedef enum qnt_state_kind { QNT_STATE_OF_OBSERVER, QNT_STATE_OF_SET } qnt_state_kind;

/* CRC-32, as in zlib. Every version ends with it, so that damage is never taken for a newer version. */
uint32_t qnt_state_checksum(const uint8_t *bytes, size_t size);

#endif

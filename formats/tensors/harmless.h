/* What an output may do only with --force. */
#ifndef QNT_FORMATS_TENSORS_HARMLESS_H
#define QNT_FORMATS_TENSORS_HARMLESS_H

#include "formats/tensors/destination.h"

/* Fails if it would replace the source or one of `more_inputs`. */
bool destination_spares_inputs(const destination *target, const char *const *more_inputs, size_t count,
                               failure *why);

/* Fails if it would replace files that the user cannot have meant, or leave a folder that a loader takes for
 * a model and misreads. */
bool destination_suits_folder(const destination *target, bool holds_codes, failure *why);

#endif

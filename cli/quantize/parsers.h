/* Parsers of the values of quantize's options, with the type of their target. */
#ifndef QNT_CLI_QUANTIZE_PARSERS_H
#define QNT_CLI_QUANTIZE_PARSERS_H

#include "cli/common/options.h"
#include "models/gguf/presets.h"

cli_parser parse_code_scheme, parse_ties, parse_axis_rule; /* quantize_settings */
cli_parser parse_ggml_type;                                /* type_choice */
cli_parser parse_type_pattern;                             /* type_pattern * */

/* `before`, then the presets' names. */
option_text list_presets(const char *before);

#endif

/* A command's --help: as text, or as the JSON from which packaging/manuals makes the man page, the shell
 * completions and docs/commands.md. `own` may be NULL. */
#ifndef QNT_CLI_COMMON_HELP_H
#define QNT_CLI_COMMON_HELP_H

#include "cli/common/options.h"

void help_print(const cli_command *command, const cli_option *own, const cli_option *shared);

/* NULL without memory. It runs the options' parsers, so their targets are of no use afterwards. */
json_t *help_json(const cli_command *command, const cli_option *own, const cli_option *shared);

#endif

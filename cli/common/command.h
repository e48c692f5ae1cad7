/* What every subcommand shares. A subcommand looks like this, and cli/meson.build adds its files to
 * cli_sources and 'greet' to cli_commands:
 *
 *     static int run(int argc, char **argv) {
 *         size_t times = 1;
 *         const cli_option options[] = {{"--times", "N", "how often (default 1)", parse_count, &times}, {0}};
 *         cli_arguments arguments;
 *         if (!cli_parse(&greet_command, options, argc, argv, &arguments))
 *             return arguments.exit_status;
 *         ...
 *     }
 *     const cli_command greet_command = {.name = "greet", ..., .run = run};
 */
#ifndef QNT_CLI_COMMON_COMMAND_H
#define QNT_CLI_COMMON_COMMAND_H

#include <jansson.h>

#include "cli/command_list.h"
#include "support/failure.h"

enum { CLI_OK = 0, CLI_CHECK_FAILED = 1, CLI_ERROR = 2 };

typedef struct cli_command {
    const char *name;
    const char *summary;  /* one line, for the list of commands */
    const char *synopsis; /* what follows the name, such as "IN -o OUT [OPTION...]" */
    const char *details;  /* more lines for --help, or NULL */
    const char *example;  /* one or more lines, each a whole command */
    size_t min_operands, max_operands;
    int (*run)(int argc, char **argv); /* argv[0] is the name; returns the exit status */
} cli_command;

#define CLI_DECLARE(command) extern const cli_command command;
CLI_COMMANDS(CLI_DECLARE)

/* These print one terminal-safe line on stderr. Those that return a status return CLI_ERROR. */
int cli_fail(const failure *why);
PRINTF_LIKE(1) int cli_error(const char *format, ...);
PRINTF_LIKE(1) void cli_warn(const char *format, ...);

/* cli_error, and a pointer to the command's --help. */
PRINTF_LIKE(2) int cli_usage_error(const cli_command *command, const char *format, ...);

/* Prints the value on stdout and drops the reference. Returns CLI_OK, or CLI_ERROR for NULL (no memory).
 * Write errors on stdout need no check, here or elsewhere: main notices them. */
int cli_print_json(json_t *value);

#endif

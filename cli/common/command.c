#include "cli/common/command.h"

#include <stdarg.h>

#include "support/progress.h"
#include "support/text.h"

static void print_line(const char *kind, const char *format, va_list arguments) {
    failure line;
    vsnprintf(line.message, sizeof line.message, format, arguments);
    progress_clear();
    fflush(stdout);
    fprintf(stderr, "quantkern: %s", kind);
    text_print(stderr, line.message);
    fputc('\n', stderr);
}

int cli_fail(const failure *why) { return cli_error("%s", why->message); }

int cli_error(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_line("", format, arguments);
    va_end(arguments);
    return CLI_ERROR;
}

void cli_warn(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_line("warning: ", format, arguments);
    va_end(arguments);
}

int cli_usage_error(const cli_command *command, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_line("", format, arguments);
    va_end(arguments);
    fprintf(stderr, "See 'quantkern %s --help'.\n", command->name);
    return CLI_ERROR;
}

int cli_print_json(json_t *value) {
    progress_clear();
    /* Escaping all but ASCII keeps C1 controls and direction overrides away from a terminal. */
    const bool printed = json_dumpf(value, stdout, JSON_INDENT(2) | JSON_ENSURE_ASCII) == 0;
    json_decref(value);
    if (!printed && !ferror(stdout))
        return cli_error("out of memory");
    putchar('\n');
    return CLI_OK;
}

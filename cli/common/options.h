/* Options, from a table that also makes --help. Both `--name=value` and `--name value` work, a value may
 * start with a dash, and `--` ends the options. Every command gets --help and --json without listing them. */
#ifndef QNT_CLI_COMMON_OPTIONS_H
#define QNT_CLI_COMMON_OPTIONS_H

#include "cli/common/command.h"
#include "quantkern/tensor.h"

/* Stores what `text` means in *target. A failure says what was expected; the option and text are added.
 * Shell completion offers the words that follow "one of:", in the failure for "" or in the option's help. */
typedef bool cli_parser(const char *text, void *target, failure *why);

/* A table ends with {0}. An option given twice is parsed twice. To tell whether one was given at all, start
 * its target at a value that the parser never gives. */
typedef struct cli_option {
    const char *name;  /* "--threads", or "-o, --output" for both forms */
    const char *value; /* its name in --help; NULL for a flag, whose parser gets NULL */
    const char *help;
    cli_parser *parse;
    void *target;
} cli_option;

typedef struct cli_arguments {
    char **operands; /* within argv, which is reordered */
    size_t operand_count;
    bool json;
    int exit_status;
} cli_arguments;

/* False if the command is to end with exit_status: help or an error has been printed. `options` may be NULL.
 */
bool cli_parse(const cli_command *command, const cli_option *options, int argc, char **argv,
               cli_arguments *arguments);

/* Parsers, with the type of their target. Numbers must fill the whole text. */
cli_parser parse_flag;    /* bool */
cli_parser parse_text;    /* const char * */
cli_parser parse_list;    /* string_list, added to each time; the caller frees it */
cli_parser parse_uint64;  /* uint64_t, in decimal or with 0x */
cli_parser parse_count;   /* size_t, at least 1 */
cli_parser parse_threads; /* size_t, from 1 to POOL_MAX_WORKERS */
cli_parser parse_double;  /* double, finite */
cli_parser parse_choice;  /* cli_choice */

typedef struct cli_choice {
    const char *const *names; /* ends with NULL */
    int index;                /* of the one chosen */
} cli_choice;

/* For parsers of one's own: a decimal integer within limits. */
bool parse_integer_between(const char *text, int64_t min, int64_t max, int64_t *value, failure *why);

/* Likewise: a real type, or else a type of codes. */
bool parse_type_of_kind(const char *text, bool real, qnt_type *type, failure *why);

/* `before`, then the names of those types. */
typedef struct option_text {
    char text[512];
} option_text;
option_text list_types(const char *before, bool real);

#endif

#include "cli/common/options.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { HELP_COLUMN = 28, HELP_WIDTH = 100 };

typedef struct option_scan {
    const cli_option *tables[2];
    char **next, **end;
} option_scan;

static void print_wrapped(const char *text, int column) {
    while (*text) {
        const int word = (int)strcspn(text, " ");
        if (column > HELP_COLUMN && column + 1 + word > HELP_WIDTH)
            column = printf("\n%*s", HELP_COLUMN, "") - 1;
        column += printf(" %.*s", word, text);
        text += word + (text[word] == ' ');
    }
    putchar('\n');
}

static void print_options(const cli_option *options) {
    for (const cli_option *option = options; option && option->name; option++) {
        int column = printf("  %s %s", option->name, option->value ? option->value : "");
        if (column < HELP_COLUMN)
            column += printf("%*s", HELP_COLUMN - column, "");
        print_wrapped(option->help, column);
    }
}

static void print_help(const cli_command *command, const option_scan *scan) {
    printf("Usage: quantkern %s %s\n\n%s\n", command->name, command->synopsis, command->summary);
    if (command->details)
        printf("\n%s\n", command->details);
    puts("\nOptions:");
    print_options(scan->tables[0]);
    print_options(scan->tables[1]);
    puts("\nExample:");
    for (const char *line = command->example; *line;) {
        const int length = (int)strcspn(line, "\n");
        printf("  %.*s\n", length, line);
        line += length + (line[length] == '\n');
    }
}

static bool has_spelling(const cli_option *option, const char *word, size_t length) {
    for (const char *name = option->name; *name; name += strspn(name, ", ")) {
        const size_t name_length = strcspn(name, ", ");
        if (name_length == length && memcmp(name, word, length) == 0)
            return true;
        name += name_length;
    }
    return false;
}

static const cli_option *find_option(const option_scan *scan, const char *word, size_t length) {
    for (size_t i = 0; i < 2; i++)
        for (const cli_option *option = scan->tables[i]; option && option->name; option++)
            if (has_spelling(option, word, length))
                return option;
    return NULL;
}

static bool take_option(option_scan *scan, const char *word, failure *why) {
    const size_t length = strcspn(word, "=");
    const cli_option *option = find_option(scan, word, length);
    if (!option)
        return failed(why, "unknown option '%.*s'", (int)length, word);
    const char *value = word[length] ? word + length + 1 : NULL;
    if (!option->value && value)
        return failed(why, "%.*s takes no value", (int)length, word);
    if (option->value && !value) {
        /* In `-o --json` the value was forgotten; a file of that name can be given as `-o=--json`. */
        if (scan->next == scan->end || find_option(scan, *scan->next, strlen(*scan->next)))
            return failed(why, "%s needs a value (%s)", word, option->value);
        value = *scan->next++;
    }
    if (option->parse(value, option->target, why))
        return true;
    return value ? failed_in(why, "%.*s '%s'", (int)length, word, value) : failed_in(why, "%s", word);
}

static bool is_option(const char *word) {
    return word[0] == '-' && word[1] != '\0' && !isdigit((unsigned char)word[1]);
}

static bool scan_words(option_scan *scan, cli_arguments *arguments, failure *why) {
    for (bool options_ended = false; scan->next < scan->end;) {
        char *word = *scan->next++;
        if (options_ended || !is_option(word))
            arguments->operands[arguments->operand_count++] = word;
        else if (strcmp(word, "--") == 0)
            options_ended = true;
        else if (!take_option(scan, word, why))
            return false;
    }
    return true;
}

static bool check_operands(const cli_command *command, const cli_arguments *arguments, failure *why) {
    if (arguments->operand_count < command->min_operands)
        return failed(why, "an argument is missing: quantkern %s %s", command->name, command->synopsis);
    if (arguments->operand_count > command->max_operands)
        return failed(why, "unexpected argument '%s'", arguments->operands[command->max_operands]);
    return true;
}

bool cli_parse(const cli_command *command, const cli_option *options, int argc, char **argv,
               cli_arguments *arguments) {
    *arguments = (cli_arguments){.operands = argv + 1, .exit_status = CLI_OK};
    bool help = false;
    const cli_option shared[] = {
        {"--json", NULL, "print the result as JSON, alone on stdout", parse_flag, &arguments->json},
        {"-h, --help", NULL, "show this help", parse_flag, &help},
        {0},
    };
    option_scan scan = {{options, shared}, argv + 1, argv + argc};
    failure why;
    const bool ok = scan_words(&scan, arguments, &why) && check_operands(command, arguments, &why);
    if (help)
        print_help(command, &scan);
    else if (!ok)
        arguments->exit_status = cli_usage_error(command, "%s", why.message);
    return ok && !help;
}

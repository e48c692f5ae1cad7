#include "cli/common/options.h"

#include <ctype.h>
#include <string.h>

#include "cli/common/help.h"
#include "cli/common/near_miss.h"

typedef struct option_scan {
    const cli_option *tables[2];
    char **next, **end;
} option_scan;

/* Each spelling that is not the word is offered to `miss`. */
static const cli_option *find_option(const option_scan *scan, near_miss *miss) {
    for (size_t i = 0; i < 2; i++) {
        for (const cli_option *option = scan->tables[i]; option && option->name; option++) {
            for (const char *name = option->name; *name; name += strspn(name, ", ")) {
                const size_t length = strcspn(name, ", ");
                if (length == miss->length && memcmp(name, miss->word, length) == 0)
                    return option;
                near_miss_consider(miss, name, length);
                name += length;
            }
        }
    }
    return NULL;
}

static bool names_option(const option_scan *scan, const char *word) {
    return find_option(scan, &(near_miss){.word = word, .length = strlen(word)}) != NULL;
}

static bool take_option(option_scan *scan, const char *word, failure *why) {
    const size_t length = strcspn(word, "=");
    near_miss miss = {.word = word, .length = length};
    const cli_option *option = find_option(scan, &miss);
    if (!option)
        return failed(why, "unknown option '%.*s'%s", (int)length, word, miss.advice);
    const char *value = word[length] ? word + length + 1 : NULL;
    if (!option->value && value)
        return failed(why, "%.*s takes no value", (int)length, word);
    if (option->value && !value) {
        /* In `-o --json` the value was forgotten; a file of that name can be given as `-o=--json`. */
        if (scan->next == scan->end || names_option(scan, *scan->next))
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
    if (help && arguments->json)
        arguments->exit_status = cli_print_json(help_json(command, options, shared));
    else if (help)
        help_print(command, options, shared);
    else if (!ok)
        arguments->exit_status = cli_usage_error(command, "%s", why.message);
    return ok && !help;
}

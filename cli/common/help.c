#include "cli/common/help.h"

#include <stdio.h>
#include <string.h>

#include "support/json.h"

enum { HELP_COLUMN = 28, HELP_WIDTH = 100 };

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

void help_print(const cli_command *command, const cli_option *own, const cli_option *shared) {
    printf("Usage: quantkern %s %s\n\n%s\n", command->name, command->synopsis, command->summary);
    if (command->details)
        printf("\n%s\n", command->details);
    puts("\nOptions:");
    print_options(own);
    print_options(shared);
    puts("\nExample:");
    for (const char *line = command->example; *line;) {
        const int length = (int)strcspn(line, "\n");
        printf("  %.*s\n", length, line);
        line += length + (line[length] == '\n');
    }
}

static json_t *split(const char *text, const char *separators) {
    json_t *words = json_array();
    for (text += strspn(text, separators); *text; text += strspn(text, separators)) {
        const size_t length = strcspn(text, separators);
        words = json_appended(words, json_stringn(text, length));
        text += length;
    }
    return words;
}

static json_t *choices(const cli_option *option) {
    static const char marker[] = "one of:";
    failure why;
    const char *list = strstr(option->help, marker);
    if (!list && option->value && !option->parse("", option->target, &why))
        list = strstr(why.message, marker);
    return split(list ? list + strlen(marker) : "", " ");
}

static json_t *options_json(const cli_option *options) {
    json_t *list = json_array();
    for (const cli_option *option = options; option && option->name; option++)
        list =
            json_appended(list, json_pack("{so, ss?, ss, so}", "names", split(option->name, ", "), "value",
                                          option->value, "help", option->help, "choices", choices(option)));
    return list;
}

json_t *help_json(const cli_command *command, const cli_option *own, const cli_option *shared) {
    return json_pack("{ss, ss, ss, ss?, sb, so, so, so}", "name", command->name, "summary", command->summary,
                     "synopsis", command->synopsis, "details", command->details, "takes_operands",
                     command->max_operands > 0, "options", options_json(own), "shared_options",
                     options_json(shared), "examples", split(command->example, "\n"));
}

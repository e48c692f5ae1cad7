#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/common/command.h"
#include "cli/common/near_miss.h"
#include "quantkern.h"
#include "support/descriptors.h"
#include "support/mapping.h"
#include "support/progress.h"

#define ADDRESS(command) &(command),
static const cli_command *const commands[] = {CLI_COMMANDS(ADDRESS) NULL};

static void print_overview(FILE *stream) {
    fputs("Usage: quantkern COMMAND [ARGUMENT...]\n\n"
          "Quantization kernels that give the same bits on every CPU.\n\nCommands:\n",
          stream);
    for (size_t i = 0; commands[i]; i++)
        fprintf(stream, "  %-16s%s\n", commands[i]->name, commands[i]->summary);
    fputs(
        "\n'quantkern COMMAND --help' lists a command's options; 'quantkern --version' prints the version.\n"
        "Exit status: 0 fine, 1 a check failed, 2 bad usage, bad input or an I/O error.\n",
        stream);
}

static int refuse_isa(qnt_status status) {
    const char *asked = getenv("QUANTKERN_ISA");
    failure why;
    failed(&why, "QUANTKERN_ISA=%.100s: %s; this CPU runs:", asked ? asked : "", qnt_status_string(status));
    for (size_t i = 0; qnt_supported_isa(i); i++)
        failed(&why, "%s %s", why.message, qnt_supported_isa(i));
    return cli_fail(&why);
}

static int run_command(int argc, char **argv) {
    near_miss miss = {.word = argv[0], .length = strlen(argv[0])};
    for (size_t i = 0; commands[i]; i++) {
        if (strcmp(argv[0], commands[i]->name) == 0) {
            const qnt_status status = qnt_set_isa(NULL);
            return status == QNT_OK ? commands[i]->run(argc, argv) : refuse_isa(status);
        }
        near_miss_consider(&miss, commands[i]->name, strlen(commands[i]->name));
    }
    near_miss_consider(&miss, "--version", strlen("--version"));
    near_miss_consider(&miss, "--help", strlen("--help"));
    return cli_error("unknown command '%s'%s", argv[0],
                     miss.advice[0] ? miss.advice : "; see 'quantkern --help'");
}

static int run(int argc, char **argv) {
    if (argc < 2) {
        print_overview(stderr);
        return CLI_ERROR;
    }
    if (strcmp(argv[1], "--version") == 0) {
        printf("quantkern %s\n", qnt_version());
        return CLI_OK;
    }
    if (strcmp(argv[1], "--help") != 0 && strcmp(argv[1], "-h") != 0 && strcmp(argv[1], "help") != 0)
        return run_command(argc - 1, argv + 1);
    if (argc > 2)
        return run_command(2, (char *[]){argv[2], "--help", NULL});
    print_overview(stdout);
    return CLI_OK;
}

int main(int argc, char **argv) {
    if (!descriptors_reserve_standard())
        return cli_error("a standard stream is closed, and /dev/null cannot take its place: %s",
                         strerror(errno));
    const int status = run(argc, argv);
    progress_clear();
    failure why;
    if (status != CLI_ERROR && !mappings_stayed_whole(&why))
        return cli_fail(&why);
    if (fflush(stdout) != 0)
        return cli_error("cannot write to stdout: %s", strerror(errno));
    return ferror(stdout) ? cli_error("cannot write to stdout") : status;
}

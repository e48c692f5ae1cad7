#include "cli/bench/score.h"

#include <string.h>

#include "bench/score/rows.h"
#include "bench/score/score.h"
#include "cli/bench/card.h"
#include "cli/common/options.h"
#include "formats/results/card.h"
#include "support/paths.h"
#include "verify/checks.h"

typedef struct score_options {
    const char *from, *other, *output;
    size_t seconds; /* 0 if not given */
    bool json, markdown;
} score_options;

/* What is to be released at the end. */
typedef struct score_files {
    json_t *card, *other;
    output_file *output;
} score_files;

json_t *measure_card(size_t seconds, failure *why) {
    score_request request = {.seconds = seconds, .kernels = catalog_size};
    return check_digests(&request.wrong_kernels, why) ? score_machine(&request, why) : NULL;
}

/* All that can be refused is refused before the timing. */
static bool open_files(const score_options *options, score_files *files, failure *why) {
    if (options->other && !(files->other = card_read_file(options->other, why)))
        return false;
    if (options->other && !options->from && !card_has_rows(files->other, SCORE_ROWS_VERSION, why))
        return failed_in(why, "%s", options->other);
    const char *const inputs[] = {options->from, options->other};
    for (size_t i = 0; options->output && i < 2; i++) {
        if (inputs[i] && paths_are_one_file(options->output, inputs[i]))
            return failed(why, "-o would replace the input %s", inputs[i]);
    }
    return !options->output || (files->output = output_open(options->output, why));
}

static bool save(score_files *files, failure *why) {
    if (!files->output)
        return true;
    if (!card_print(output_stream(files->output), files->card))
        return failed_memory(why);
    output_file *output = files->output;
    files->output = NULL;
    return output_commit(output, why);
}

static int show(const score_options *options, const json_t *card) {
    if (options->json)
        return card_print(stdout, card) ? CLI_OK : cli_error("out of memory");
    return options->markdown ? print_card_markdown(card) : print_card(card);
}

static int serve(const score_options *options, score_files *files) {
    failure why, not_saved;
    if (!open_files(options, files, &why))
        return cli_fail(&why);
    files->card = options->from ? card_read_file(options->from, &why)
                                : measure_card(options->seconds ? options->seconds : SCORE_SECONDS, &why);
    if (!files->card)
        return cli_fail(&why);
    const bool saved = save(files, &not_saved);
    if (files->other && !card_compare(files->card, files->other, &why))
        return cli_error("%s: %s", options->other, why.message);
    if (show(options, files->card) != CLI_OK)
        return CLI_ERROR;
    if (!saved)
        return cli_fail(&not_saved);
    return json_is_true(json_object_get(files->card, "verified")) ? CLI_OK : CLI_CHECK_FAILED;
}

static bool parse_seconds(const char *text, void *target, failure *why) {
    int64_t seconds = 0;
    const bool ok = parse_integer_between(text, 1, 300, &seconds, why);
    *(size_t *)target = (size_t)seconds;
    return ok;
}

static int run_score(int argc, char **argv) {
    score_options wanted = {0};
    const cli_option options[] = {
        {"--markdown", NULL, "print Markdown, ready to paste", parse_flag, &wanted.markdown},
        {"-o, --output", "FILE", "also write the card as JSON", parse_text, &wanted.output},
        {"--from", "FILE", "show this stored card, and time nothing", parse_text, &wanted.from},
        {"--seconds", "N", "time for so long, or a third longer if disturbed (default 20)", parse_seconds,
         &wanted.seconds},
        {0},
    };
    cli_arguments arguments;
    if (!cli_parse(&score_command, options, argc, argv, &arguments))
        return arguments.exit_status;
    wanted.json = arguments.json;
    wanted.other = arguments.operand_count ? arguments.operands[0] : NULL;
    if (wanted.json && wanted.markdown)
        return cli_usage_error(&score_command, "give --json or --markdown, not both");
    if (wanted.from && wanted.seconds)
        return cli_usage_error(&score_command, "--from times nothing, so it takes no --seconds");
    if (wanted.output && strcmp(wanted.output, "-") == 0)
        return cli_usage_error(&score_command, "-o needs a file's name; --json prints the card");
    score_files files = {0};
    const int status = serve(&wanted, &files);
    output_discard(files.output);
    json_decref(files.card);
    json_decref(files.other);
    return status;
}

const cli_command score_command = {
    .name = "score",
    .summary = "Say how good this machine is at quantized inference, on one screen",
    .synopsis = "[--json | --markdown] [OTHER.json] [OPTION...]",
    .details =
        "Checks the bits of the tier in use, then times nine jobs on one thread and on all of the fastest\n"
        "cores, within 30 seconds. OTHER.json is another machine's card, or results that hold one; it adds\n"
        "a ratio to each row. The exit status is 1 if the bits are not the published ones.",
    .example = "quantkern score -o laptop.json\n"
               "quantkern score --markdown laptop.json\n"
               "quantkern score --from server.json laptop.json",
    .max_operands = 1,
    .run = run_score,
};

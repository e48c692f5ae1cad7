#include "cli/verify/verify.h"

#include "cli/common/options.h"

typedef struct verify_flags {
    const char *isa, *vectors;
    bool native, emulated, digests, exhaustive;
    size_t sample;
} verify_flags;

static int run_mode(verify_request *request, const verify_flags *flags) {
    if (flags->native && (flags->emulated || flags->isa))
        return cli_usage_error(&verify_command, "--native cannot go with --emulated or --isa");
    if (flags->digests + flags->exhaustive + (flags->vectors != NULL) > 1)
        return cli_usage_error(&verify_command, "choose one of --digests, --exhaustive and --vectors");
    if (flags->sample && !flags->exhaustive)
        return cli_usage_error(&verify_command, "--sample needs --exhaustive");
    const bool native = flags->native || (flags->exhaustive && !flags->emulated);
    qnt_tier tier = QNT_TIER_scalar;
    if (flags->isa && !qnt_tier_from_name(flags->isa, &tier))
        return cli_usage_error(&verify_command, "--isa %s: %s", flags->isa,
                               qnt_status_string(QNT_ERROR_ISA_UNKNOWN));
    failure why;
    if (flags->isa ? !select_one_table(&request->selection, tier, flags->emulated, &why)
                   : !select_all_tables(&request->selection, native, flags->emulated, &why))
        return cli_fail(&why);
    if (flags->exhaustive)
        return verify_exhaustively(request, flags->sample ? flags->sample : 1);
    if (flags->vectors)
        return verify_vectors(request, flags->vectors);
    return flags->digests ? verify_print_digests(request) : verify_kernels(request);
}

static int run(int argc, char **argv) {
    verify_request request = {.seed = 1};
    verify_flags flags = {0};
    const cli_option options[] = {
        {"--filter", "GLOB", "only these families, kernels or KERNEL/TIER (ops, with --vectors); repeatable",
         parse_list, &request.selection.filters},
        {"--isa", "TIER", "only this tier, emulated if this CPU lacks it", parse_text, &flags.isa},
        {"--native", NULL, "only the tiers that this CPU has", parse_flag, &flags.native},
        {"--emulated", NULL, "the SIMDe builds, even of tiers that this CPU has", parse_flag,
         &flags.emulated},
        {"--seed", "N", "of the random inputs (default 1)", parse_uint64, &request.seed},
        {"--exhaustive", NULL, "try every input, on this CPU's tiers; it takes minutes", parse_flag,
         &flags.exhaustive},
        {"--sample", "N", "with --exhaustive, only about one input in N", parse_count, &flags.sample},
        {"--vectors", "FILE", "run a file of known answers through the public API", parse_text,
         &flags.vectors},
        {"--digests", NULL, "print rows for verify/digests/FAMILY.inc, and check nothing", parse_flag,
         &flags.digests},
        {0},
    };
    cli_arguments arguments;
    const bool parsed = cli_parse(&verify_command, options, argc, argv, &arguments);
    request.json = arguments.json;
    const int status = parsed ? run_mode(&request, &flags) : arguments.exit_status;
    string_list_free(&request.selection.filters);
    return status;
}

const cli_command verify_command = {
    .name = "verify",
    .summary = "Check that every tier gives the same bits",
    .synopsis = "[OPTION...]",
    .details = "Each kernel of each tier is compared with scalar on awkward and random inputs between guard\n"
               "pages, and with its golden digest. Tiers that this CPU lacks run through SIMDe.",
    .example = "quantkern verify\nquantkern verify --filter 'quantize_f32_*' --isa neon --seed 7",
    .run = run,
};

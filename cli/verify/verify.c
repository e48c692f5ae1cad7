#include "cli/verify/verify.h"

#include "cli/common/options.h"
#include "quantkern/isa.h"
#include "verify/tables.h"

extern const cli_command verify_command;

bool verify_wants(const verify_request *request, const catalog_kernel *kernel, qnt_tier tier) {
    char with_tier[128];
    snprintf(with_tier, sizeof with_tier, "%s/%s", kernel->name, qnt_tier_name(tier));
    return globs_allow(&request->filters, kernel->family) || globs_match(&request->filters, kernel->name) ||
           globs_match(&request->filters, with_tier);
}

static int choose_one_table(verify_request *request, const char *isa, bool emulated) {
    qnt_tier tier = QNT_TIER_scalar;
    if (!qnt_tier_from_name(isa, &tier))
        return cli_usage_error(&verify_command, "--isa %s: %s", isa,
                               qnt_status_string(QNT_ERROR_ISA_UNKNOWN));
    request->tables[0] = emulated ? emulated_kernels(tier) : runnable_kernels(tier);
    request->table_count = 1;
    request->one_tier = true;
    return request->tables[0] ? CLI_OK
                              : cli_error("--isa %s: %sthis build has no emulation of that tier", isa,
                                          emulated ? "" : "this CPU lacks it, and ");
}

static int choose_all_tables(verify_request *request, bool native, bool emulated) {
    for (qnt_tier tier = 0; tier < QNT_TIER_COUNT; tier++) {
        const qnt_kernels *kernels = native     ? qnt_native_kernels(tier)
                                     : emulated ? emulated_kernels(tier)
                                                : runnable_kernels(tier);
        if (kernels)
            request->tables[request->table_count++] = kernels;
    }
    return request->table_count ? CLI_OK : cli_error("--emulated: this build was made without SIMDe");
}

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
    const int status = flags->isa ? choose_one_table(request, flags->isa, flags->emulated)
                                  : choose_all_tables(request, native, flags->emulated);
    if (status != CLI_OK)
        return status;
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
         parse_list, &request.filters},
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
    string_list_free(&request.filters);
    return status;
}

const cli_command verify_command = {
    .name = "verify",
    .summary = "check that every tier gives the same bits",
    .synopsis = "[OPTION...]",
    .details = "Each kernel of each tier is compared with scalar on awkward and random inputs between guard\n"
               "pages, and with its golden digest. Tiers that this CPU lacks run through SIMDe.",
    .example = "quantkern verify\nquantkern verify --filter 'quantize_f32_*' --isa neon --seed 7",
    .run = run,
};

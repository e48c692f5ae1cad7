#include "cli/common/options.h"
#include "quantkern/isa.h"
#include "verify/tables.h"

static void print_names(const char *label, const json_t *names) {
    printf("%-12s", label);
    for (size_t i = 0; i < json_array_size(names); i++)
        printf("%s%s", i ? " " : "", json_string_value(json_array_get(names, i)));
    puts(json_array_size(names) ? "" : "none");
}

static int run(int argc, char **argv) {
    cli_arguments arguments;
    if (!cli_parse(&cpu_command, NULL, argc, argv, &arguments))
        return arguments.exit_status;
    json_t *supported = json_array(), *emulated = json_array();
    for (qnt_tier tier = 0; tier < QNT_TIER_COUNT; tier++) {
        const qnt_kernels *kernels = runnable_kernels(tier);
        if (kernels)
            json_array_append_new(kernels->emulated ? emulated : supported, json_string(qnt_tier_name(tier)));
    }
    if (arguments.json)
        return cli_print_json(
            json_pack("{sssoso}", "isa", qnt_isa(), "supported", supported, "emulated", emulated));
    printf("%-12s%s\n", "in use", qnt_isa());
    print_names("supported", supported);
    print_names("emulated", emulated);
    json_decref(supported);
    json_decref(emulated);
    return CLI_OK;
}

const cli_command cpu_command = {
    .name = "cpu",
    .summary = "Show the tier in use, and those that this CPU supports",
    .synopsis = "[--json]",
    .details = "QUANTKERN_ISA=TIER picks another supported tier. The emulated ones are only for verify.",
    .example = "quantkern cpu\nQUANTKERN_ISA=sse4 quantkern cpu --json",
    .run = run,
};

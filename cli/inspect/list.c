#include "cli/common/options.h"
#include "cli/common/table.h"
#include "support/globs.h"
#include "verify/catalog.h"

static bool is_listed(const string_list *filters, const catalog_kernel *kernel) {
    return globs_allow(filters, kernel->family) || globs_match(filters, kernel->name);
}

static int print_json(const string_list *filters) {
    json_t *kernels = json_array();
    for (const catalog_kernel *kernel = catalog; kernel < catalog + catalog_size; kernel++) {
        if (!is_listed(filters, kernel))
            continue;
        json_t *runs = json_object();
        for (qnt_tier tier = 0; tier < QNT_TIER_COUNT; tier++)
            json_object_set_new(runs, qnt_tier_name(tier),
                                json_string(qnt_tier_name(qnt_code_tier(kernel->name, tier))));
        json_array_append_new(kernels,
                              json_pack("{sssssoss?}", "family", kernel->family, "name", kernel->name,
                                        "tiers", runs, "digest", catalog_golden_digest(kernel)));
    }
    return cli_print_json(json_pack("{so}", "kernels", kernels));
}

static int print_table(const string_list *filters) {
    char alignment[2 + QNT_TIER_COUNT + 1] = {0};
    text_table table = table_start(memset(alignment, 'l', sizeof alignment - 1));
    table_headings(&table, "family|kernel");
    for (qnt_tier tier = 0; tier < QNT_TIER_COUNT; tier++)
        table_cell(&table, "%s%s", qnt_tier_name(tier), qnt_native_kernels(tier) ? "*" : "");
    for (const catalog_kernel *kernel = catalog; kernel < catalog + catalog_size; kernel++) {
        if (!is_listed(filters, kernel))
            continue;
        table_cell(&table, "%s", kernel->family);
        table_cell(&table, "%s", kernel->name);
        for (qnt_tier tier = 0; tier < QNT_TIER_COUNT; tier++)
            table_cell(&table, "%s", qnt_tier_name(qnt_code_tier(kernel->name, tier)));
    }
    const int status = table_print(&table);
    puts("Each cell names the code that the tier runs. This CPU has the tiers marked *.");
    return status;
}

static int print_list(const string_list *filters, bool json) {
    for (size_t k = 0; k < catalog_size; k++) {
        if (is_listed(filters, &catalog[k]))
            return json ? print_json(filters) : print_table(filters);
    }
    return cli_error("no family or kernel matches --filter");
}

static int run(int argc, char **argv) {
    string_list filters = {0};
    const cli_option options[] = {
        {"--filter", "GLOB", "only these families or kernels; repeatable", parse_list, &filters}, {0}};
    cli_arguments arguments;
    const int status = cli_parse(&list_command, options, argc, argv, &arguments)
                           ? print_list(&filters, arguments.json)
                           : arguments.exit_status;
    string_list_free(&filters);
    return status;
}

const cli_command list_command = {
    .name = "list",
    .summary = "Show every kernel, and the code that each tier runs for it",
    .synopsis = "[OPTION...]",
    .example = "quantkern list --filter gemm",
    .run = run,
};

#include <stdlib.h>
#include <string.h>

#include "cli/calibrate/gather.h"
#include "cli/calibrate/inputs.h"
#include "cli/calibrate/method.h"
#include "cli/calibrate/summary.h"
#include "formats/calibration/names.h"
#include "formats/calibration/tabulate.h"
#include "support/json.h"
#include "support/paths.h"
#include "support/pool.h"

extern const cli_command calibrate_command;

typedef struct calibrate_request {
    method_options method;
    gather_settings settings;
    qnt_type type;
    cli_choice scheme;
    const char *table_path, *state_path;
    size_t workers;
} calibrate_request;

static bool parse_calibrated_type(const char *text, void *target, failure *why) {
    qnt_type *type = target;
    return parse_type_of_kind(text, false, type, why) &&
           (!qnt_type_describe(*type)->block ||
            failed(why, "its blocks choose their own scales, so there is nothing to calibrate"));
}

static bool parse_channel_axis(const char *text, void *target, failure *why) {
    qnt_calibration *calibration = target;
    int64_t axis = 0;
    calibration->per_channel = parse_integer_between(text, -QNT_MAX_RANK, QNT_MAX_RANK - 1, &axis, why);
    calibration->axis = (int32_t)axis;
    return calibration->per_channel;
}

static bool choose_encoding(const calibrate_request *request, qnt_encoding *encoding, failure *why) {
    const qnt_type_info *info = qnt_type_describe(request->type);
    const qnt_scheme usual = info->min < 0 ? QNT_SYMMETRIC : QNT_ASYMMETRIC;
    *encoding =
        (qnt_encoding){.type = request->type,
                       .scheme = request->scheme.index < 0 ? usual : (qnt_scheme)request->scheme.index};
    return info->kind == QNT_KIND_INTEGER || encoding->scheme == QNT_SYMMETRIC ||
           failed(why, "%s has no zero point, so its scheme is always symmetric", info->name);
}

static bool write_state(output_file *output, const qnt_observer_set *set, failure *why) {
    size_t size;
    if (!status_ok(qnt_observer_set_save(set, NULL, 0, &size), why))
        return false;
    void *bytes = malloc(size);
    const bool ok = (bytes || failed_memory(why)) &&
                    status_ok(qnt_observer_set_save(set, bytes, size, &size), why) &&
                    output_write(output, bytes, size, why);
    free(bytes);
    return ok;
}

/* The table's file comes first, and the state's last. */
static json_t *calibrate_into(const calibrate_request *request, const string_list *paths,
                              const qnt_encoding *encoding, output_file *const *outputs, size_t count,
                              failure *why) {
    qnt_observer_set *set = gather(paths, &request->settings, why);
    json_t *table = set ? calibration_tabulate(set, encoding, request->settings.threads, why) : NULL;
    const bool ok = table && (!request->table_path || json_write(outputs[0], table, why)) &&
                    (!request->state_path || write_state(outputs[count - 1], set, why));
    qnt_observer_set_free(set);
    if (ok)
        return table;
    json_decref(table);
    return NULL;
}

/* Outputs are opened first, so that a bad path does not cost a long run. */
static json_t *calibrate_files(const calibrate_request *request, const cli_arguments *arguments,
                               failure *why) {
    const char *output_paths[2] = {request->table_path ? request->table_path : request->state_path,
                                   request->state_path};
    const string_list targets = {output_paths,
                                 (size_t)(request->table_path != NULL) + (request->state_path != NULL)};
    output_file *outputs[2] = {NULL, NULL};
    string_list paths = {0};
    qnt_encoding encoding;
    bool ok = choose_encoding(request, &encoding, why) &&
              list_inputs(arguments->operands, arguments->operand_count, &targets, &paths, why);
    for (size_t i = 0; ok && i < targets.count; i++) {
        outputs[i] = output_open(output_paths[i], why);
        ok = outputs[i] != NULL;
    }
    json_t *table = ok ? calibrate_into(request, &paths, &encoding, outputs, targets.count, why) : NULL;
    free_inputs(&paths);
    if (!table) {
        output_discard(outputs[0]);
        output_discard(outputs[1]);
    } else if (!output_commit_all(outputs, targets.count, why)) {
        json_decref(table);
        return NULL;
    }
    return table;
}

static int calibrate(calibrate_request *request, const cli_arguments *arguments) {
    if (request->table_path && request->state_path &&
        (strcmp(request->table_path, request->state_path) == 0 ||
         paths_are_one_file(request->table_path, request->state_path)))
        return cli_usage_error(&calibrate_command, "-o and --state name the same file");
    request->settings.method_given = method_options_given(&request->method);
    request->settings.calibration = method_options_resolve(&request->method);
    qnt_threads threads = pool_start(request->workers);
    request->settings.threads = &threads;
    failure why;
    json_t *table = calibrate_files(request, arguments, &why);
    request->settings.threads = NULL;
    pool_stop(&threads);
    if (!table)
        return cli_fail(&why);
    if (arguments->json)
        return cli_print_json(table);
    const int status = print_calibration_summary(table);
    json_decref(table);
    return status;
}

static int run(int argc, char **argv) {
    calibrate_request request = {.type = QNT_INT8, .scheme = {calibration_scheme_names, -1}};
    const cli_option options[] = {
        {"-o, --output", "FILE", "write the table as JSON, for 'quantize --calibration'", parse_text,
         &request.table_path},
        {"--state", "FILE", "save the observers, to merge with others or carry on later", parse_text,
         &request.state_path},
        METHOD_OPTIONS(&request.method),
        {"--type", "T", "the codes that the ranges are for (default int8)", parse_calibrated_type,
         &request.type},
        {"--scheme", "S", "symmetric (the default for signed types) or asymmetric (for unsigned ones)",
         parse_choice, &request.scheme},
        {"--axis", "N", "a range for each index along axis N; negative counts from the end",
         parse_channel_axis, &request.method.given},
        {"--include", "GLOB", "only tensors that match; may be repeated", parse_list,
         &request.settings.include},
        {"--exclude", "GLOB", "leave out tensors that match; may be repeated", parse_list,
         &request.settings.exclude},
        {"--threads", "N", "default: one for each CPU", parse_threads, &request.workers},
        {0},
    };
    cli_arguments arguments;
    const int status = cli_parse(&calibrate_command, options, argc, argv, &arguments)
                           ? calibrate(&request, &arguments)
                           : arguments.exit_status;
    string_list_free(&request.settings.include);
    string_list_free(&request.settings.exclude);
    return status;
}

const cli_command calibrate_command = {
    .name = "calibrate",
    .summary = "Choose each tensor's range from many batches",
    .synopsis = "BATCH... [OPTION...]",
    .details =
        "A BATCH is an .npy, .npz or .safetensors file, a file written by --state, or a folder of those,\n"
        "read in name order. Tensors are matched by name; an .npy file's is called x. NaNs and infinities\n"
        "are skipped and counted. Except for the moving average, the order and size of batches do not\n"
        "matter. With states, the method and axis default to theirs.",
    .example = "quantkern calibrate activations/ --method percentile --type uint8 -o table.json\n"
               "quantkern calibrate first/ --method entropy --state first.state\n"
               "quantkern calibrate first.state second.state -o table.json",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .run = run,
};

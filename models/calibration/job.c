#include "models/calibration/job.h"

#include <stdlib.h>

#include "models/calibration/gather.h"
#include "models/calibration/inputs.h"
#include "models/calibration/outliers.h"
#include "models/calibration/tabulate.h"
#include "support/json.h"
#include "support/pool.h"
#include "support/progress.h"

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

/* Gives the set and the table, to free also on failure. */
static bool choose_ranges(const calibrate_settings *settings, const string_list *paths,
                          qnt_observer_set **set, json_t **table, failure *why) {
    qnt_threads pool = pool_start(settings->workers);
    magnitudes seen = {0};
    *set = gather(settings, paths, &pool, &seen, why);
    *table = *set ? calibration_tabulate(*set, &settings->encoding, &pool, why) : NULL;
    const bool ok =
        *table && (settings->keep_outliers || refuse_outliers(&seen, *table, &settings->encoding, why));
    progress_clear();
    magnitudes_free(&seen);
    pool_stop(&pool);
    return ok;
}

/* Outputs are opened first, so that a bad path does not cost a long run. */
json_t *calibrate_files(const calibrate_settings *settings, failure *why) {
    output_file *table_file = NULL, *state_file = NULL;
    string_list paths = {0};
    qnt_observer_set *set = NULL;
    json_t *table = NULL;
    bool ok = list_inputs(settings, &paths, why) &&
              (!settings->table_path || (table_file = output_open(settings->table_path, why))) &&
              (!settings->state_path || (state_file = output_open(settings->state_path, why))) &&
              choose_ranges(settings, &paths, &set, &table, why) &&
              (!table_file || json_write(table_file, table, why)) &&
              (!state_file || write_state(state_file, set, why));
    qnt_observer_set_free(set);
    free_inputs(&paths);
    if (ok) {
        output_file *const outputs[] = {table_file ? table_file : state_file, state_file};
        ok = output_commit_all(outputs, (size_t)(table_file != NULL) + (state_file != NULL), why);
    } else {
        output_discard(table_file);
        output_discard(state_file);
    }
    if (ok)
        return table;
    json_decref(table);
    return NULL;
}

#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <time.h>
#include <xxhash.h>

#include "bench/machine/build.h"
#include "bench/machine/machine.h"
#include "bench/timing/gbench.h"
#include "formats/results/results.h"
#include "quantkern.h"

static json_t *describe_caches(const gbench_machine *machine) {
    json_t *caches = json_array();
    for (const gbench_cache *cache = machine->caches; cache < machine->caches + machine->cache_count; cache++)
        json_array_append_new(caches, json_pack("{ss si si si}", "type", cache->type, "level", cache->level,
                                                "size", cache->bytes, "num_sharing", cache->sharing));
    return caches;
}

static json_t *supported_tiers(void) {
    json_t *tiers = json_array();
    for (size_t i = 0; qnt_supported_isa(i); i++)
        json_array_append_new(tiers, json_string(qnt_supported_isa(i)));
    return tiers;
}

/* Hardware only: machines of one kind share it, and it gives away no host name. */
static uint64_t fingerprint(const machine_cpu *cpu, const gbench_machine *machine) {
    char text[256];
    snprintf(text, sizeof text, "%s %s %s %d %d", cpu->architecture, cpu->name, cpu->model, cpu->emulated,
             machine->cpus);
    uint64_t hash = XXH3_64bits(text, strlen(text));
    for (size_t i = 0; i < machine->cache_count; i++)
        hash = XXH3_64bits_withSeed(&machine->caches[i].bytes, sizeof machine->caches[i].bytes, hash);
    return hash;
}

/* "Intel(R) Xeon(R) 6" becomes "intel-xeon-6-" and a piece of the fingerprint. */
static json_t *machine_name(const char *cpu_name, const char *hash) {
    char name[48];
    size_t length = 0;
    for (const char *c = cpu_name; *c && length < sizeof name - 1; c++) {
        if (*c == '(' && strchr(c, ')'))
            c = strchr(c, ')');
        if (isalnum((unsigned char)*c))
            name[length++] = (char)tolower((unsigned char)*c);
        else if (length && name[length - 1] != '-')
            name[length++] = '-';
    }
    return json_sprintf("%.*s%s%.6s", (int)length, name, length && name[length - 1] != '-' ? "-" : "", hash);
}

static json_t *current_date(void) {
    const time_t now = time(NULL);
    struct tm parts;
    char text[32];
    strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &parts));
    return json_string(text);
}

json_t *machine_context(void) {
    const machine_cpu cpu = machine_identify_cpu();
    const gbench_machine machine = gbench_describe_machine();
    const char *commit = machine_commit;
    char hash[17];
    snprintf(hash, sizeof hash, "%016" PRIx64, fingerprint(&cpu, &machine));
    /* clang-format off */
    return json_pack("{ss si so so ss so ss ss si si sb so so so ss ss# ss* ss ss so}",
        "format", RESULTS_FORMAT,
        "format_version", RESULTS_VERSION,
        "date", current_date(),
        "machine", machine_name(cpu.name, hash),
        "fingerprint", hash,
        "cpu", json_text(cpu.design ? cpu.design : cpu.name),
        "cpu_model", cpu.model,
        "architecture", cpu.architecture,
        "num_cpus", machine.cpus,
        "mhz_per_cpu", (int)(machine.hertz / 1e6),
        "cpu_scaling_enabled", machine.frequency_scaling,
        "caches", describe_caches(&machine),
        "supported", supported_tiers(),
        "unused_features", machine_unused_features(),
        "version", qnt_version(),
        "commit", commit, (int)strcspn(commit, " "),
        "commit_date", strchr(commit, ' ') ? strchr(commit, ' ') + 1 : NULL,
        "compiler", BENCH_COMPILER,
        "flags", BENCH_FLAGS,
        "warnings", machine_warnings());
    /* clang-format on */
}

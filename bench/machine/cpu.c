/* The CPU's name and features, asked of the CPU itself: under an emulator, /proc describes the host. */
#include <stdio.h>
#include <string.h>
#include <sys/utsname.h>

#include "bench/machine/cores.h"
#include "bench/machine/machine.h"
#include "dispatch/tiers.h"

#ifdef __APPLE__
#include <sys/sysctl.h>

/* 0 for a key that this system lacks. */
static unsigned ask_system(const char *key) {
    unsigned value = 0;
    size_t size = sizeof value;
    sysctlbyname(key, &value, &size, NULL, 0);
    return value;
}
#endif

#if defined(QNT_ARCH_X86)
#include <cpuid.h>

enum { EAX, EBX, ECX, EDX };

typedef struct cpuid_leaf {
    unsigned registers[4];
} cpuid_leaf;

static cpuid_leaf ask(unsigned leaf, unsigned subleaf) {
    cpuid_leaf answer = {{0}};
    unsigned *r = answer.registers;
    __get_cpuid_count(leaf, subleaf, r + EAX, r + EBX, r + ECX, r + EDX);
    return answer;
}

/* By Rosetta, or by QEMU without KVM. */
static bool is_emulated(void) {
#ifdef __APPLE__
    if (ask_system("sysctl.proc_translated"))
        return true;
#endif
    unsigned highest = 0, vendor[3] = {0};
    if (!(ask(1, 0).registers[ECX] >> 31))
        return false;
    __cpuid(0x40000000, highest, vendor[0], vendor[1], vendor[2]);
    (void)highest;
    return memcmp(vendor, "TCGTCGTCGTCG", sizeof vendor) == 0;
}

/* Hypervisors call every generation of EPYC the same. */
static const char *design_behind(const char *name, unsigned family, unsigned model) {
    if (!strstr(name, "AMD EPYC") || strpbrk(name, "0123456789"))
        return NULL;
    switch (family) {
    case 23: return model < 48 ? "AMD Zen" : "AMD Zen 2";
    case 25: return model < 16 ? "AMD Zen 3" : "AMD Zen 4";
    case 26: return model < 32 ? "AMD Zen 5" : NULL;
    default: return NULL;
    }
}

machine_cpu machine_identify_cpu(void) {
    machine_cpu cpu = {.architecture = "x86_64", .emulated = is_emulated()};
    const cpuid_leaf brand[4] = {ask(0x80000002, 0), ask(0x80000003, 0), ask(0x80000004, 0)};
    const char *name = (const char *)brand + strspn((const char *)brand, " ");
    size_t length = strlen(name);
    while (length && name[length - 1] == ' ')
        length--;
    snprintf(cpu.name, sizeof cpu.name, "%.*s", (int)length, name);
    const unsigned signature = ask(1, 0).registers[EAX];
    const unsigned family = (signature >> 8 & 15) + (signature >> 20 & 255);
    const unsigned model = (signature >> 4 & 15) | (signature >> 12 & 240);
    snprintf(cpu.model, sizeof cpu.model, "family %u model %u", family, model);
    cpu.design = design_behind(cpu.name, family, model);
    return cpu;
}

json_t *machine_unused_features(void) {
    static const struct {
        const char *name;
        unsigned subleaf, where, bit;
    } features[] = {
        {"avx512_vbmi", 0, ECX, 1},     {"avx512_vbmi2", 0, ECX, 6},  {"gfni", 0, ECX, 8},
        {"amx_bf16", 0, EDX, 22},       {"avx512_fp16", 0, EDX, 23},  {"amx_int8", 0, EDX, 25},
        {"avx512_bf16", 1, EAX, 5},     {"avx_vnni_int8", 1, EDX, 4}, {"avx_ne_convert", 1, EDX, 5},
        {"avx_vnni_int16", 1, EDX, 10}, {"avx10", 1, EDX, 19},
    };
    json_t *names = json_array();
    for (size_t i = 0; i < sizeof features / sizeof features[0]; i++) {
        if (ask(7, features[i].subleaf).registers[features[i].where] >> features[i].bit & 1)
            json_array_append_new(names, json_string(features[i].name));
    }
    return names;
}

#elif defined(QNT_ARCH_ARM) && defined(__linux__)
#include <sys/auxv.h>

static const char *core_name(unsigned implementer, unsigned part) {
    static const struct {
        unsigned part;
        const char *name;
    } cores[] = {{0xD03, "Cortex-A53"},  {0xD05, "Cortex-A55"},  {0xD08, "Cortex-A72"},
                 {0xD0B, "Cortex-A76"},  {0xD0C, "Neoverse N1"}, {0xD40, "Neoverse V1"},
                 {0xD49, "Neoverse N2"}, {0xD4F, "Neoverse V2"}};
    for (size_t i = 0; implementer == 0x41 && i < sizeof cores / sizeof cores[0]; i++) {
        if (cores[i].part == part)
            return cores[i].name;
    }
    return "AArch64";
}

/* A user-mode emulator leaves the kernel's own idea of the architecture in view. */
static bool runs_on_another_architecture(void) {
    char host[32] = "aarch64";
    FILE *file = fopen("/proc/sys/kernel/arch", "r");
    if (!file)
        return false;
    const bool known = fgets(host, sizeof host, file) != NULL;
    fclose(file);
    return known && strncmp(host, "aarch64", strlen("aarch64")) != 0;
}

/* Each kind of core has its own, so it is always the same core that is asked. */
static unsigned long fastest_core_id(void) {
    cpu_set_t allowed, chosen;
    const bool pinned = sched_getaffinity(0, sizeof allowed, &allowed) == 0;
    if (pinned) {
        chosen = allowed;
        const int core = cores_choose_fastest("", &chosen);
        CPU_ZERO(&chosen);
        CPU_SET(core, &chosen);
        sched_setaffinity(0, sizeof chosen, &chosen);
    }
    unsigned long id = 0;
    if (getauxval(AT_HWCAP) & HWCAP_CPUID)
        __asm__ volatile("mrs %0, midr_el1" : "=r"(id));
    if (pinned)
        sched_setaffinity(0, sizeof allowed, &allowed);
    return id;
}

machine_cpu machine_identify_cpu(void) {
    machine_cpu cpu = {.architecture = "aarch64", .emulated = runs_on_another_architecture()};
    const unsigned long id = fastest_core_id();
    const unsigned implementer = id >> 24 & 0xFF, part = id >> 4 & 0xFFF;
    snprintf(cpu.name, sizeof cpu.name, "%s", core_name(implementer, part));
    snprintf(cpu.model, sizeof cpu.model, "implementer %02x part %03x", implementer, part);
    return cpu;
}

json_t *machine_unused_features(void) {
    static const struct {
        const char *name;
        unsigned long word, bit;
    } features[] = {{"fp16", AT_HWCAP, 10},
                    {"sve", AT_HWCAP, 22},
                    {"sve2", AT_HWCAP2, 1},
                    {"bf16", AT_HWCAP2, 14},
                    {"sme", AT_HWCAP2, 23}};
    json_t *names = json_array();
    for (size_t i = 0; i < sizeof features / sizeof features[0]; i++) {
        if (getauxval(features[i].word) >> features[i].bit & 1)
            json_array_append_new(names, json_string(features[i].name));
    }
    return names;
}

#elif defined(QNT_ARCH_ARM) && defined(__APPLE__)

machine_cpu machine_identify_cpu(void) {
    machine_cpu cpu = {.architecture = "aarch64", .name = "Apple silicon"};
    size_t size = sizeof cpu.name - 1;
    sysctlbyname("machdep.cpu.brand_string", cpu.name, &size, NULL, 0);
    snprintf(cpu.model, sizeof cpu.model, "family %08x", ask_system("hw.cpufamily"));
    return cpu;
}

json_t *machine_unused_features(void) {
    static const struct {
        const char *name, *key;
    } features[] = {{"fp16", "hw.optional.arm.FEAT_FP16"},
                    {"bf16", "hw.optional.arm.FEAT_BF16"},
                    {"sme", "hw.optional.arm.FEAT_SME"}};
    json_t *names = json_array();
    for (size_t i = 0; i < sizeof features / sizeof features[0]; i++) {
        if (ask_system(features[i].key))
            json_array_append_new(names, json_string(features[i].name));
    }
    return names;
}

#else

machine_cpu machine_identify_cpu(void) {
    static struct utsname system;
    uname(&system);
    return (machine_cpu){.architecture = system.machine, .name = "unknown CPU"};
}

json_t *machine_unused_features(void) { return json_array(); }

#endif

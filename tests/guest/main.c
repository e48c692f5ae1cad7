/* Checks the kernels that the dispatcher picks, on a machine with no operating system. Each line of the
 * report starts with "@ ", to stand out from the emulator's own output. Environment variables:
 *
 *     QUANTKERN_ISA   as everywhere
 *     XCR0            the register state that this "operating system" enables, in decimal
 *     FILTER          a pattern with * and ?, for the kernel or its family
 *     LENGTHS         compare with scalar in every trial up to this length, besides checking the digest
 *     QUICK           1 leaves out the digest, unless the kernel has a dot-product variant
 */
#include "dispatch/platform.h"
#include "quantkern/isa.h"
#include "tests/guest/machine.h"
#include "verify/catalog.h"

typedef struct check {
    const catalog_kernel *kernel;
    const qnt_kernels *kernels;
    trial_arena arena, reference_arena;
    trial running; /* here so that it outlives a fault */
    const char *problem;
} check;

static void report(const char *first, const char *second) {
    machine_print("\n@ ");
    machine_print(first);
    machine_print(" ");
    machine_print(second);
}

static bool matches(const char *pattern, const char *name) { // NOLINT(misc-no-recursion)
    if (*pattern == '*')
        return matches(pattern + 1, name) || (*name && matches(pattern, name + 1));
    if (!*pattern || !*name)
        return *pattern == *name;
    return (*pattern == '?' || *pattern == *name) && matches(pattern + 1, name + 1);
}

static bool same_output(const trial_buffer *got, const trial_buffer *expected) {
    const size_t bytes = trial_buffer_bytes(got);
    for (size_t at = 0; at < bytes; at++) {
        if (got->data[at] != expected->data[at])
            return false;
    }
    return true;
}

static void compare_with_scalar(check *c, size_t number) {
    trial reference;
    trial_run(&c->running, c->kernel->run, c->kernels, &c->arena, 0, number);
    trial_run(&reference, c->kernel->run, qnt_native_kernels(QNT_TIER_scalar), &c->reference_arena, 0,
              number);
    for (size_t i = 0; i < reference.buffer_count; i++) {
        const trial_buffer *buffer = &c->running.buffers[i];
        ptrdiff_t offset = 0;
        if (trial_find_overwrite(&c->running, i, &offset))
            c->problem = "write outside a buffer";
        else if (buffer->role == TRIAL_OUTPUT && !same_output(buffer, &reference.buffers[i]))
            c->problem = "output unlike scalar's";
    }
}

static bool is_overridden(const catalog_kernel *kernel) {
    bool found = false;
    for (qnt_tier tier = 0; tier < QNT_TIER_COUNT; tier++)
        found |= qnt_code_tier(kernel->name, tier) != qnt_tier_vocabulary(tier);
    return found;
}

static void check_kernel(void *argument) {
    check *c = argument;
    const uint64_t lengths = machine_setting("LENGTHS", 0);
    size_t number = 0;
    do {
        compare_with_scalar(c, number++);
    } while (number < trial_count() && c->running.length < lengths && !c->problem);
    if (c->problem || (machine_setting("QUICK", 0) && !is_overridden(c->kernel)))
        return;

    const char *golden = catalog_golden_digest(c->kernel);
    if (!golden)
        c->problem = "no committed digest";
    else if (!qnt_same_text(golden, catalog_digest(c->kernel, c->kernels, &c->arena, &c->running).hex))
        c->problem = "digest unlike the committed one";
}

static void check_kernels(check *c) {
    const char *filter = qnt_platform_environment("FILTER");
    for (c->kernel = catalog; c->kernel < catalog + catalog_size; c->kernel++) {
        if (filter && !matches(filter, c->kernel->name) && !matches(filter, c->kernel->family))
            continue;
        c->problem = NULL;
        const char *fault = machine_try(check_kernel, c);
        report(fault || c->problem ? "failed" : "passed", c->kernel->name);
        if (fault || c->problem) {
            machine_print(": ");
            machine_print(fault ? fault : c->problem);
            machine_print(", by trial ");
            machine_print_number(c->running.number);
            machine_print(" of length ");
            machine_print_number(c->running.length);
        }
    }
}

static void read_byte(void *address) { (void)*(volatile uint8_t *)address; }

static void use_avx512(void *unused) {
    (void)unused;
    __asm__ volatile("vpxord %%zmm0, %%zmm0, %%zmm0" : : : "xmm0");
}

static void use_avx512vnni(void *unused) {
    (void)unused;
    __asm__ volatile("vpdpbusd %%zmm0, %%zmm0, %%zmm0" : : : "xmm0");
}

static void use_avxvnni(void *unused) {
    (void)unused;
    __asm__ volatile("%{vex%} vpdpbusd %%ymm0, %%ymm0, %%ymm0" : : : "xmm0");
}

/* A pass means something only on a machine that faults where hardware would. */
static void probe(const char *name, void (*action)(void *), void *argument) {
    const char *fault = machine_try(action, argument);
    report(name, fault ? fault : "runs");
}

void guest_main(void) {
    static check c;
    c.arena = machine_arena();
    c.reference_arena = machine_arena();
    probe("before-slot", read_byte, c.arena.slots[0] - 1);
    probe("after-slot", read_byte, c.arena.slots[0] + TRIAL_SLOT_BYTES);
    probe("avx512", use_avx512, NULL);
    probe("avx512vnni", use_avx512vnni, NULL);
    probe("avxvnni", use_avxvnni, NULL);

    report("isa", qnt_isa());
    if (qnt_active_kernels(&c.kernels) == QNT_OK)
        check_kernels(&c);
    report("end", "reached\n");
}

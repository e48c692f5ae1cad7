#include "tests/guest/machine.h"

#include <cpuid.h>

#include "dispatch/platform.h"
#include "tests/guest/layout.h"

enum { CONSOLE_PORT = 0xE9, SHUTDOWN_PORT = 0x8900, SMALL_PAGE = 4096, PRESENT_AND_WRITABLE = 3 };
enum { INVALID_OPCODE = 6, GENERAL_PROTECTION = 13, PAGE_FAULT = 14 };

static void send(uint16_t port, const char *text) {
    for (; *text; text++)
        __asm__ volatile("outb %0, %1" : : "a"(*text), "d"(port));
}

void machine_print(const char *text) { send(CONSOLE_PORT, text); }

void machine_print_number(uint64_t number) {
    char digits[21] = {0}, *first = digits + 20;
    do {
        *--first = (char)('0' + number % 10);
        number /= 10;
    } while (number);
    machine_print(first);
}

uint64_t machine_setting(const char *name, uint64_t if_unset) {
    const char *text = qnt_platform_environment(name);
    if (!text)
        return if_unset;
    uint64_t value = 0;
    for (; *text; text++)
        value = 10 * value + (uint64_t)(*text - '0');
    return value;
}

/* Each slot replaces one large page with a table of small ones, of which only its own are present. */
trial_arena machine_arena(void) {
    _Static_assert(TRIAL_SLOT_BYTES + 2 * SMALL_PAGE <= GUEST_PAGE, "a slot and its guards fit a large page");
    _Static_assert(2 * TRIAL_BUFFERS <= (GUEST_MEMORY - GUEST_SLOTS) / GUEST_PAGE, "two arenas fit");
    static _Alignas(SMALL_PAGE) uint64_t tables[2 * TRIAL_BUFFERS][GUEST_PAGE / SMALL_PAGE];
    static size_t used;
    volatile uint64_t *directory = (uint64_t *)GUEST_PAGE_DIRECTORY;
    trial_arena arena;
    for (size_t slot = 0; slot < TRIAL_BUFFERS; slot++, used++) {
        uint8_t *large_page = (uint8_t *)GUEST_SLOTS + used * GUEST_PAGE;
        for (size_t page = 1; page <= TRIAL_SLOT_BYTES / SMALL_PAGE; page++)
            tables[used][page] = (uintptr_t)(large_page + page * SMALL_PAGE) | PRESENT_AND_WRITABLE;
        directory[(uintptr_t)large_page / GUEST_PAGE] = (uintptr_t)tables[used] | PRESENT_AND_WRITABLE;
        arena.slots[slot] = large_page + SMALL_PAGE;
    }
    __asm__ volatile("mov %0, %%cr3" : : "r"((uint64_t)GUEST_TOP_TABLE) : "memory");
    return arena;
}

static void *resume[5];
static volatile bool trying;
static volatile unsigned last_fault;

void guest_fault(unsigned vector) {
    last_fault = vector;
    if (!trying)
        send(SHUTDOWN_PORT, "Shutdown");
    __builtin_longjmp(resume, 1);
}

const char *machine_try(void (*action)(void *), void *argument) {
    if (__builtin_setjmp(resume) == 0) {
        trying = true;
        action(argument);
        trying = false;
        return NULL;
    }
    trying = false;
    switch (last_fault) {
    case INVALID_OPCODE: return "illegal instruction";
    case GENERAL_PROTECTION: return "protection fault";
    case PAGE_FAULT: return "page fault";
    default: return "processor exception";
    }
}

static void catch_faults(void) {
    extern const char guest_fault_entries[];
    static uint64_t gates[GUEST_FAULT_VECTORS][2];
    const uint64_t present_interrupt_gate = 0x8E;
    for (size_t vector = 0; vector < GUEST_FAULT_VECTORS; vector++) {
        const uint64_t entry = (uintptr_t)(guest_fault_entries + vector * GUEST_FAULT_ENTRY_BYTES);
        gates[vector][0] =
            (entry & 0xFFFF) | GUEST_CODE_SEGMENT << 16 | present_interrupt_gate << 40 | entry >> 16 << 48;
    }
    const struct __attribute__((packed)) {
        uint16_t limit;
        const void *base;
    } table = {sizeof gates - 1, gates};
    __asm__ volatile("lidt %0" : : "m"(table) : "memory");
}

/* Turns on the vector registers that both the CPU and the XCR0 variable allow. */
static void enable_vector_state(void) {
    const uint64_t up_to_zmm = 0xE7;
    unsigned possible = 0, unused = 0;
    __get_cpuid_count(0xD, 0, &possible, &unused, &unused, &unused);
    __asm__ volatile("xsetbv" : : "a"(possible & machine_setting("XCR0", up_to_zmm)), "d"(0), "c"(0));
}

void guest_start(void) {
    catch_faults();
    enable_vector_state();
    guest_main();
    send(SHUTDOWN_PORT, "Shutdown");
}

/* The little that the guest needs of an operating system. */
#ifndef TESTS_GUEST_MACHINE_H
#define TESTS_GUEST_MACHINE_H

#include "verify/trial.h"

/* Runs once the machine is ready; the machine stops when it returns. */
void guest_main(void);

void machine_print(const char *text);
void machine_print_number(uint64_t number);

/* The decimal value of an environment variable. */
uint64_t machine_setting(const char *name, uint64_t if_unset);

/* Fresh slots between unmapped pages. There is room for two arenas. */
trial_arena machine_arena(void);

/* Runs `action`. Returns the name of the processor exception that ended it, or NULL. */
const char *machine_try(void (*action)(void *), void *argument);

/* Entered from boot.S. */
void guest_start(void);
void guest_fault(unsigned vector);

#endif

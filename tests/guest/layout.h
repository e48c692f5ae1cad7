/* The guest's memory, all mapped to itself. Read by C and by assembly; guest.ld places the program. */
#ifndef TESTS_GUEST_LAYOUT_H
#define TESTS_GUEST_LAYOUT_H

#define GUEST_TOP_TABLE 0x1000
#define GUEST_PAGE_DIRECTORY 0x3000
#define GUEST_STACK_TOP 0x90000
#define GUEST_SLOTS 0x4000000
#define GUEST_MEMORY 0x8000000

#define GUEST_PAGE 0x200000
#define GUEST_CODE_SEGMENT 8

#define GUEST_FAULT_VECTORS 32
#define GUEST_FAULT_ENTRY_BYTES 16

#endif

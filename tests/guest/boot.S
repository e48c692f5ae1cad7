/* A boot sector that enters 64-bit mode, reads the program from the first ATA disk and jumps to it. */
#include "tests/guest/layout.h"

#define ATA_DATA 0x1F0
#define ATA_COUNT 0x1F2
#define ATA_COMMAND 0x1F7

    .section .boot, "ax"
    .code16
    .globl boot
boot:
    cli
    cld
    xor %ax, %ax
    mov %ax, %ds
    mov %ax, %es
    mov $2, %al /* address line 20 */
    out %al, $0x92

    /* Three levels of tables map all memory to itself. */
    mov $GUEST_TOP_TABLE, %di
    mov $3 * 4096, %cx
    xor %al, %al
    rep stosb
    movw $GUEST_TOP_TABLE + 4096 + 3, GUEST_TOP_TABLE
    movw $GUEST_PAGE_DIRECTORY + 3, GUEST_TOP_TABLE + 4096
    mov $GUEST_PAGE_DIRECTORY, %di
    mov $0x83, %eax /* present, writable, large */
1:  mov %eax, (%di)
    add $8, %di
    add $GUEST_PAGE, %eax
    cmp $GUEST_MEMORY, %eax
    jb 1b

    mov $GUEST_TOP_TABLE, %eax
    mov %eax, %cr3
    mov $0x40620, %eax /* PAE, OSFXSR, OSXMMEXCPT, OSXSAVE */
    mov %eax, %cr4
    mov $0xC0000080, %ecx /* EFER */
    rdmsr
    or $0x100, %eax /* long mode */
    wrmsr
    lgdt segment_table_register
    mov $0x80000033, %eax /* paging, protection, a working FPU */
    mov %eax, %cr0
    ljmp $GUEST_CODE_SEGMENT, $load_program

    .code64
load_program:
    xor %eax, %eax
    mov %eax, %ss
    mov $program_start, %edi
    mov $1, %ebx
read_sector:
    /* Five neighbouring ports take the count, then the sector number with the flag for linear addressing. */
    mov $ATA_COUNT, %edx
    mov $1, %al
    out %al, %dx
    mov %ebx, %eax
    or $0xE0000000, %eax
    mov $4, %ecx
1:  inc %edx
    out %al, %dx
    shr $8, %eax
    loop 1b
    mov $ATA_COMMAND, %edx
    mov $0x20, %al /* read */
    out %al, %dx
2:  in %dx, %al
    and $0x88, %al
    cmp $0x08, %al /* not busy, data ready */
    jne 2b
    mov $ATA_DATA, %edx
    mov $256, %ecx
    rep insw
    inc %ebx
    cmp $program_end, %edi
    jb read_sector

    mov $zeroes_start, %edi
    mov $zeroes_size, %ecx
    xor %eax, %eax
    rep stosb
    mov $GUEST_STACK_TOP, %esp
    call guest_start

    .balign 8
segment_table:
    .quad 0, 0x00209A0000000000 /* none, 64-bit code */
segment_table_register:
    .word . - segment_table - 1
    .long segment_table

    .org 510
    .word 0xAA55

    /* Each processor exception enters at its own place, which is the only record of which one it was. */
    .text
    .globl guest_fault_entries
    .balign GUEST_FAULT_ENTRY_BYTES
guest_fault_entries:
    .set vector, 0
    .rept GUEST_FAULT_VECTORS
    mov $vector, %edi
    and $-16, %rsp
    call guest_fault
    .balign GUEST_FAULT_ENTRY_BYTES
    .set vector, vector + 1
    .endr

    .section .note.GNU-stack, "", @progbits

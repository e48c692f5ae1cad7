/* The disk image: the boot sector, a sector of environment variables, then the program. */
ENTRY(boot)
SECTIONS {
    .boot 0x7C00 : AT(0) { KEEP(*(.boot)) }
    .program 0x100000 : AT(512) {
        program_start = .;
        guest_environment = .;
        . += 512;
        *(.text .text.* .rodata .rodata.* .data .data.* .got .got.*)
        program_end = .;
    }
    .bss 0x1000000 (NOLOAD) : {
        zeroes_start = .;
        *(.bss .bss.* COMMON)
    }
    zeroes_size = SIZEOF(.bss);
    /DISCARD/ : { *(.eh_frame .note.* .comment) }
}

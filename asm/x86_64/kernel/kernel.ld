/* Where each part lies in memory. What needs protection of its own starts a page. */
ENTRY(boot)
SECTIONS {
    . = 0x100000;
    kernel_start = .;
    .text : { *(.text) }
    .note.boot : { *(.note.boot) }
    .data : { *(.data) }
    .entry ALIGN(4096) : { entry_start = .; *(.entry) }
    .stacks : { *(.stacks) entry_end = .; }
    .bss : { *(.bss) kernel_end = .; }
    .user 0x400000 : { *(.user) program_end = .; }
    /DISCARD/ : { *(.gaps) }
}
ASSERT(kernel_end <= 0x400000, "The kernel has grown into USER_START.")
ASSERT(program_end <= 0x410000, "The program has grown into CLOCK_PAGE: it may have 64 KiB.")

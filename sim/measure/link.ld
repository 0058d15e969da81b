/* FLASH and RAM come from the command line. QEMU starts with all memory at zero. */
ENTRY(main)
SECTIONS {
  .start FLASH : { KEEP(*(.start)) *(.ours) }
  .export : ALIGN(4) {
    export_start = .;
    *(.text .text.* .rodata .rodata.* .srodata .srodata.*)
    export_end = .;
  }
  .rows : { *(.rows) }
  .bss RAM : { *(.bss .bss.* .sbss .sbss.*) }
  stack_top = RAM + 0x1000000;
}

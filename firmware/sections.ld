/* The layout of every image. memory.ld, made from the board's manifest, gives FLASH and RAM. */
INCLUDE memory.ld
ENTRY(reset)

SECTIONS {
  .text : {
    KEEP(*(.boot))  /* for a chip whose ROM wants something before the program */
    KEEP(*(.start))
    *(.text .text.*)
    *(.rodata .rodata.* .srodata .srodata.*)
    . = ALIGN(4);
    model_start = .;
    KEEP(*(.model))
    model_end = .;
  } > FLASH

  /* The stack is at the bottom, above only the scratch that it may borrow (see device.hpp), so
   * that it can never run into anything that lasts. */
  .stack (NOLOAD) : {
    scratch_start = .;
    . += scratch_bytes;
    scratch_end = .;
    . += stack_bytes;
    stack_top = .;
  } > RAM

  .data : ALIGN(4) {
    data_start = .;
    *(.code_in_ram)
    *(.data .data.* .sdata .sdata.*)
    . = ALIGN(4);
    data_end = .;
  } > RAM AT > FLASH
  data_load_start = LOADADDR(.data);

  .bss (NOLOAD) : ALIGN(4) {
    bss_start = .;
    *(.bss .bss.* .sbss .sbss.* COMMON)
    . = ALIGN(4);
    bss_end = .;
  } > RAM

  /* The built-in model's share of the free RAM. It is here so that the link fails without it. */
  .counters (NOLOAD) : ALIGN(4) {
    free_start = .;
    . += counter_bytes;
  } > RAM
  free_end = ORIGIN(RAM) + LENGTH(RAM);

  .init_array : { KEEP(*(.init_array*)) } > FLASH
  /DISCARD/ : { *(.ARM.exidx* .eh_frame*) }
}

ASSERT(SIZEOF(.init_array) == 0, "nothing runs static constructors")

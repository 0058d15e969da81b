// A trap starts the image again, rather than leave the device deaf. The store is safe against that.
asm(R"(
    .section .start, "ax"
    .balign 4
    .globl reset
reset:
    csrci mstatus, 8  # no interrupts, whatever a boot loader left
    la t0, reset
    csrw mtvec, t0
    la sp, stack_top
    j firmware_main
    .previous
)");

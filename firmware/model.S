/* The model file, byte for byte. core uses it in place. */
    .section .model, "a"
    .balign 4
    .incbin "model.pcirc"

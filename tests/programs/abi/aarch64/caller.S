// Calls each function that C calls, with a mark of its own in every callee-saved register.

        .macro  mark_registers, base
        .irp    number, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29
        mov     x\number, \base + \number
        .endr
        .irp    number, 8, 9, 10, 11, 12, 13, 14, 15
        mov     x9, \base + \number
        fmov    d\number, x9
        .endr
        .endm

        .text
        .global _start
_start:
        mark_registers 100
        mov     x0, 3
        bl      syscall_loop
        mov     x0, 3
        bl      wrapped_loop
        mov     x0, 3
        bl      call_loop
        mov     x0, 3
        bl      counter_loop
        mov     x0, 3
        bl      empty_loop

        adr     x0, stack_top
        adr     x1, partner
        bl      prepare_stack
        mov     x1, x0
        adr     x0, main_stack
        bl      switch_stack
        adr     x0, main_stack
        ldr     x1, partner_stack
        bl      switch_stack

        mov     x8, 93                  // exit
        mov     x0, 0
        svc     0

partner:
        mark_registers 200
.Lagain:
        adr     x0, partner_stack
        ldr     x1, main_stack
        bl      switch_stack
        b       .Lagain

        .bss
        .balign 16
                .skip   4096
stack_top:
main_stack:     .skip   8
partner_stack:  .skip   8

        .section .note.GNU-stack, "", %progbits

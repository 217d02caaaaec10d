// Stands in for `bl` and `blr`, and takes every liberty that the calling convention gives a function.
// A misaligned stack raises SIGTRAP, and a callee-saved register that has changed raises SIGILL.

#ifndef CHECKED_CALL
#define CHECKED_CALL
        .macro  aligned_call, branch, target
        mov     x17, sp
        tst     x17, 15
        b.eq    . + 8
        brk     0
        \branch \target
        .endm

        .macro  checked_call, branch, target, has_result
        .irp    register, x19, x20, x21, x22, x23, x24, x25, x26, x27, x28, x29
        str     \register, [sp, -16]!
        .endr
        .irp    register, d8, d9, d10, d11, d12, d13, d14, d15
        str     \register, [sp, -16]!
        .endr
        aligned_call \branch, \target
        .irp    register, d15, d14, d13, d12, d11, d10, d9, d8
        fmov    x16, \register
        expect  x16
        .endr
        .irp    register, x29, x28, x27, x26, x25, x24, x23, x22, x21, x20, x19
        expect  \register
        .endr
        .irp    number, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18
        mov     x\number, 0x5555555555555555
        .endr
        .if     \has_result == 0
        mov     x0, x1
        .endif
        .endm

        .macro  expect, register
        ldr     x17, [sp], 16
        cmp     x17, \register
        b.eq    . + 8
        udf     0
        .endm
#endif

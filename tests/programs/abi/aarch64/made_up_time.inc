// Each read finds the counter 3,000,000 ticks further on, and the clock 1 ms.

        .data
        .balign 8
made_up_ticks:  .quad   0
made_up_ns:     .quad   0

// Leaves the variable's new value in x17.
        .macro  advance, variable, step
        ldr     x16, =\step
        ldr     x17, \variable
        add     x17, x17, x16
        adr     x16, \variable
        str     x17, [x16]
        .endm

        .macro  made_up_mrs, into, counter
        advance made_up_ticks, 3000000
        mov     \into, x17
        .endm

        .macro  made_up_svc, number
        svc     \number
        cmp     x8, 113                 // clock_gettime
        b.ne    1f
        advance made_up_ns, 1000000
        mov     x16, 7
        stp     x16, x17, [x1]
1:
        .endm

#define mrs made_up_mrs
#define svc made_up_svc

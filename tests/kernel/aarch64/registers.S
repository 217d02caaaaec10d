// Two processes fill their registers, yield, are preempted, and say whether anything was lost.

#define KEPT 1,2,3,4,5,6,7,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30

        .macro  keeper base
        .irp    n, KEPT
        mov     x\n, #\base + \n
        .endr
        mov     x8, #SYS_yield
        svc     #0
        mov     x8, #\base + 8
1:      mov     x0, #CLOCK_PAGE
        ldr     x0, [x0]
        cmp     x0, #4
        b.lo    1b
        .irp    n, 8, KEPT
        cmp     x\n, #\base + \n
        b.ne    lost
        .endr
        adr     x0, kept_text
        b       report
        .endm

        .section .user, "ax"
main:   adr     x0, second
        mov     x8, #SYS_spawn
        svc     #0
        keeper  100
second: keeper  200
lost:   adr     x0, lost_text
report: mov     x1, #5
        mov     x8, #SYS_write
        svc     #0
        mov     x8, #SYS_exit
        svc     #0
kept_text:      .ascii  "kept\n"
lost_text:      .ascii  "lost\n"

; The vDSO: code that comes with the kernel, but runs in user mode like any other function.

; One page with two addresses. The kernel writes it here, and tasks read it at CLOCK_PAGE.
        section .bss
        alignb  PAGE
clock_page:
        resb    PAGE                    ; all of it, since tasks can read whatever shares the page

; long vdso_ticks(void)
; How often the timer has interrupted. One load cannot be torn, so this needs no seqlock.
        section .user
vdso_ticks:
        mov     rax, [CLOCK_PAGE]       ; the kernel left the answer here beforehand
        ret                             ; and the mode never changed

; A second copy of your loops, in which every `syscall` stops in watch.c instead of the kernel.

%idefine syscall ud2
%define first_loop watched_first_loop
%define second_loop watched_second_loop
%include "loops.asm"

        section .text
        global  watched_call, watched_return
        hlt                             ; a loop without `ret` crashes here

; void watched_call(void)
; At the first stop watch.c fills the registers, and at the second it looks at them.
watched_call:
        ud2
        push    0                       ; a call needs rsp to be a multiple of 16
        call    rax
watched_return:
        ud2

; Calls each function that C calls, with a mark of its own in every callee-saved register.

        default rel
        extern  syscall_loop, wrapped_loop, call_loop, counter_loop, empty_loop
        extern  switch_stack, prepare_stack

%macro mark_registers 1
        mov     ebx, %1 + 1
        mov     ebp, %1 + 2
        mov     r12d, %1 + 3
        mov     r13d, %1 + 4
        mov     r14d, %1 + 5
        mov     r15d, %1 + 6
%endmacro

        section .text
        global  _start
_start:
        mark_registers 100
        mov     edi, 3
        call    syscall_loop
        mov     edi, 3
        call    wrapped_loop
        mov     edi, 3
        call    call_loop
        mov     edi, 3
        call    counter_loop
        mov     edi, 3
        call    empty_loop

        lea     rdi, [stack_top]
        lea     rsi, [partner]
        call    prepare_stack
        lea     rdi, [main_stack]
        mov     rsi, rax
        call    switch_stack
        lea     rdi, [main_stack]
        mov     rsi, [partner_stack]
        call    switch_stack

        mov     eax, 60                 ; exit
        xor     edi, edi
        syscall

partner:
        sub     rsp, 8                  ; aligns the stack if we were entered as by a call
        mark_registers 200
.again: lea     rdi, [partner_stack]
        mov     rsi, [main_stack]
        call    switch_stack
        jmp     .again

        section .bss align=16
                resb    4096
stack_top:
main_stack:     resq    1
partner_stack:  resq    1

        section .note.GNU-stack noalloc noexec nowrite progbits

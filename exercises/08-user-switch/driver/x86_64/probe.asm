; Calls your function with known values in the registers, and notes what they hold afterwards.
; It keeps the C program's own registers safe, whatever your code does to them.

        default rel
        extern  before, after           ; two struct snapshot, in transfer_tests.c
        global  probe_call, probe_arrived

SP_AT           equ     0
RESULT_AT       equ     8
SAVED_AT        equ     16

; Macros, because a function must not leave the callee-saved registers changed.
%macro store_registers 1
        mov     [%1 + SAVED_AT], rbx
        mov     [%1 + SAVED_AT + 8], rbp
        mov     [%1 + SAVED_AT + 16], r12
        mov     [%1 + SAVED_AT + 24], r13
        mov     [%1 + SAVED_AT + 32], r14
        mov     [%1 + SAVED_AT + 40], r15
%endmacro

%macro load_registers 1
        mov     rbx, [%1 + SAVED_AT]
        mov     rbp, [%1 + SAVED_AT + 8]
        mov     r12, [%1 + SAVED_AT + 16]
        mov     r13, [%1 + SAVED_AT + 24]
        mov     r14, [%1 + SAVED_AT + 32]
        mov     r15, [%1 + SAVED_AT + 40]
%endmacro

        section .text

; bool probe_call(void *first, void *second, uint64_t third, void (*function)(void))
; Returns true if the function went on at probe_arrived, and false if it just returned.
probe_call:
        store_registers own
        mov     [own + SP_AT], rsp
        load_registers before
        lea     rax, [rsp - 16]         ; as it will be on entry: less the padding and the call
        mov     [before + SP_AT], rax
        push    rax                     ; a call needs rsp to be a multiple of 16
        call    rcx
        mov     r9d, 0
        jmp     note
probe_arrived:
        mov     r9d, 1
note:   mov     [after + SP_AT], rsp
        mov     [after + RESULT_AT], rax
        mov     rsp, [own + SP_AT]
        store_registers after
        load_registers own
        mov     eax, r9d
        ret

        section .bss
own:    resq    8

        section .note.GNU-stack noalloc noexec nowrite progbits

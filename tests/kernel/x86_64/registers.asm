; Two processes fill their registers, yield, are preempted, and say whether anything was lost.

%macro  each    2-*                     ; an instruction, a number that rises, and registers
%xdefine %%instruction %1
%assign %%value %2
%rotate 2
%rep    %0 - 2
        %%instruction %1, %%value
%assign %%value %%value + 1
%rotate 1
%endrep
%endmacro

%macro  expect  2
        cmp     %1, %2
        jne     lost
%endmacro

%macro  keeper  1
        each    mov, %1, rbx, rdx, rsi, rdi, rbp, r8, r9, r10, r12, r13, r14, r15
        mov     eax, SYS_yield
        syscall
        each    mov, %1 + 50, rax, rcx, r11
%%spin: cmp     qword [CLOCK_PAGE], 4
        jb      %%spin
        each    expect, %1, rbx, rdx, rsi, rdi, rbp, r8, r9, r10, r12, r13, r14, r15
        each    expect, %1 + 50, rax, rcx, r11
        mov     edi, kept_text
        jmp     report
%endmacro

        section .user
main:   mov     edi, second
        mov     eax, SYS_spawn
        syscall
        keeper  100
second: keeper  200
lost:   mov     edi, lost_text
report: mov     esi, 5
        mov     eax, SYS_write
        syscall
        mov     eax, SYS_exit
        syscall
kept_text:      db      "kept", 10
lost_text:      db      "lost", 10

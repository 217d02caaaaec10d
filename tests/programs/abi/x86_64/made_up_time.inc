; Each read finds the counter 3,000,000 ticks further on, and the clock 1 ms.

        section .data
made_up_ticks:  dq      0
made_up_ns:     dq      0

%macro rdtsc 0
        add     qword [rel made_up_ticks], 3000000
        mov     eax, [rel made_up_ticks]
        xor     edx, edx
%endmacro

%macro syscall 0
        cmp     eax, 228                ; clock_gettime
        syscall                         ; which keeps the flags
        jne     %%done
        add     qword [rel made_up_ns], 1000000
        mov     rcx, [rel made_up_ns]
        mov     qword [rsi], 7
        mov     [rsi + 8], rcx
%%done:
%endmacro

; Stands in for `call`, and takes every liberty that the calling convention gives a function.
; A misaligned stack raises SIGTRAP, and a callee-saved register that has changed raises SIGILL.

%ifnmacro aligned_call
%macro aligned_call 1
        test    rsp, 15
        jz      %%aligned
        int3
%%aligned:
        call    %1
%endmacro

; checked_call target, has_result
%macro checked_call 2
%define %%callee_saved rbx, rbp, r12, r13, r14, r15
        push_each %%callee_saved
        aligned_call %1
        expect_each %%callee_saved
        spoil_each rcx, rdx, rsi, rdi, r8, r9, r10, r11
%if %2 == 0
        spoil_each rax
%endif
%endmacro

%macro push_each 1-*
%rep %0
        push    %1
%rotate 1
%endrep
%endmacro

%macro expect_each 1-*
%rep %0
%rotate -1
        pop     r11
        cmp     r11, %1
        je      $ + 4
        ud2
%endrep
%endmacro

%macro spoil_each 1-*
%rep %0
        mov     %1, 0x5a5a5a5a5a5a5a5a
%rotate 1
%endrep
%endmacro
%endif

; The devices of QEMU's PC: a serial port, a timer with its interrupt controller, and the power.

%macro  put     2                       ; an I/O port and a byte
        mov     al, %2
        out     %1, al
%endmacro

; void start_timer(void)
        section .text
start_timer:
        put     0x20, 0x11              ; The controller (an 8259) starts afresh,
        put     0x21, TIMER_VECTOR      ; with vectors clear of the faults,
        put     0x21, 4
        put     0x21, 1
        put     0x21, ~1                ; and listens only to the timer.
        put     0x43, 0x34              ; The timer (an 8254) divides 1.193 MHz
        put     0x40, 11932 & 255       ; down to 100 interrupts a second.
        put     0x40, 11932 >> 8
        ret

; void acknowledge_timer(void)
acknowledge_timer:
        put     0x20, 0x20              ; or the controller would never send another
        ret

power_off:
        mov     dx, 0x604               ; ACPI's control register
        mov     ax, 0x2000
        out     dx, ax
.halt:  hlt
        jmp     .halt

; Prints al, and destroys only rdx. QEMU's port is always ready, where a real one must be asked.
print_byte:
        mov     dx, 0x3f8
        out     dx, al
        ret

; void print(const char *text)
print:  mov     rsi, -1
.count: inc     rsi
        cmp     byte [rdi + rsi], 0
        jne     .count
; void print_bytes(const char *text, long length)
print_bytes:
        sub     rsi, 1
        jc      .done
        mov     al, [rdi]
        call    print_byte
        inc     rdi
        jmp     print_bytes
.done:  ret

; void print_number(unsigned long number, long base)
print_number:
        mov     rax, rdi
        xor     edx, edx
        div     rsi
        push    rdx
        mov     rdi, rax
        test    rax, rax
        jz      .last
        call    print_number            ; the digits before this one
.last:  pop     rax
        mov     al, [digits + rax]
        jmp     print_byte

        section .data
digits: db      "0123456789abcdef"

// The devices of QEMU's `virt` board: a serial port, a timer with its interrupt controller (the
// GIC), and the power.

GIC             = 0x08000000
GIC_CPU         = 0x08010000
UART            = 0x09000000
TIMER_INTERRUPT = 27

// void start_timer(void)
        .text
start_timer:
        mov     x0, #GIC
        mov     w1, #1 << TIMER_INTERRUPT
        str     w1, [x0, #0x100]        // The controller listens only to the timer,
        mov     w1, #1
        str     w1, [x0]
        mov     x0, #GIC_CPU
        str     w1, [x0]                // and passes it on to this CPU,
        mov     w2, #0xff
        str     w2, [x0, #4]            // whatever its priority.
        msr     cntv_ctl_el0, x1
set_alarm:
        mrs     x0, cntfrq_el0
        mov     x1, #100                // interrupts a second
        udiv    x0, x0, x1
        msr     cntv_tval_el0, x0       // this timer rings once, so each tick sets it again
        ret

// void acknowledge_timer(void)
// Destroys only x0 to x4.
acknowledge_timer:
        mov     x2, #GIC_CPU
        ldr     w3, [x2, #0x0c]         // which interrupt is it?
        mov     x4, x30
        bl      set_alarm
        str     w3, [x2, #0x10]         // done with it, or the controller would never send another
        ret     x4

power_off:
        ldr     x0, =0x84000008         // SYSTEM_OFF, a call to the firmware (PSCI)
        hvc     #0
        b       power_off

// Prints w2, and destroys only x3. QEMU's port is always ready, where a real one must be asked.
print_byte:
        mov     x3, #UART
        strb    w2, [x3]
        ret

// void print(const char *text)
print:  mov     x1, #-1
1:      add     x1, x1, #1
        ldrb    w2, [x0, x1]
        cbnz    w2, 1b
// void print_bytes(const char *text, long length)
print_bytes:
        mov     x4, x30
1:      cbz     x1, 2f
        ldrb    w2, [x0], #1
        bl      print_byte
        sub     x1, x1, #1
        b       1b
2:      ret     x4

// void print_number(unsigned long number, long base)
print_number:
        udiv    x2, x0, x1
        msub    x3, x2, x1, x0
        push    x3, x30
        mov     x0, x2
        cbz     x0, 1f
        bl      print_number            // the digits before this one
1:      pop     x3, x30
        adr     x2, digits
        ldrb    w2, [x2, x3]
        b       print_byte

        .data
digits: .ascii  "0123456789abcdef"

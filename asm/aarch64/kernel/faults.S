// A task that breaks a rule is stopped, and a call that makes no sense is refused. Both say why.

// x7 holds esr_el1, which describes the fault, and x6 its class. far_el1 holds any address.
        .text
fault:  and     x6, x6, #~4
        cmp     x6, #0x20               // a fetch, a load or a store that failed
        b.ne    bad_instruction
        and     x7, x7, #0x3c
        adr     x1, read_only
        cmp     x7, #0x0c               // for want of permission
        b.eq    1f
        adr     x1, not_mapped
        cmp     x7, #0x04               // for want of an entry
        b.hi    bad_instruction
1:      mrs     x0, far_el1
        ldr     x2, =kernel_start
        ldr     x3, =USER_START
        cmp     x7, #0x0c
        csel    x2, xzr, x2, eq         // the devices, further down, are the kernel's too
        cmp     x0, x2
        ccmp    x0, x3, #2, hs
        b.hs    stop_task
        adr     x1, kernel_memory
        b       stop_task

bad_instruction:
        mrs     x0, elr_el1
        adr     x1, privileged
stop_task:
        adr     x2, stopped
        bl      complain
        b       sys_exit

panic:  mrs     x0, elr_el1
        adr     x1, own_fault
        adr     x2, panicked
        bl      complain
        b       power_off

// long refuse(long value, const char *why)
refuse: push    xzr, x30
        adr     x2, refused
        bl      complain
        pop     x0, x30
        mov     x0, #-1
        ret

// void complain(long value, const char *why, const char *what)
complain:
        push    x0, x30
        push    x1, xzr
        mov     x0, x2
        bl      print
        mrs     x0, tpidr_el1
        ldr     x0, [x0, #TASK_ID]
        mov     x1, #10
        bl      print_number
        pop     x0, x1
        bl      print
        ldr     x0, [sp]
        mov     x1, #16
        bl      print_number
        pop     x0, x30
        mov     w2, #'\n'
        b       print_byte

        .data
stopped:        .asciz  "kernel: stopped task "
refused:        .asciz  "kernel: refused task "
panicked:       .asciz  "kernel: panic in task "
kernel_memory:  .asciz  ": it touched kernel memory at 0x"
read_only:      .asciz  ": it wrote to a read-only page at 0x"
not_mapped:     .asciz  ": nothing is mapped at 0x"
privileged:     .asciz  ": it ran a privileged or faulty instruction at 0x"
own_fault:      .asciz  ": the kernel itself faulted at 0x"
not_its_memory: .asciz  ": it may not read all of the text at 0x"
not_its_code:   .asciz  ": a task cannot start at 0x"
too_many_tasks: .asciz  ": there is no room for a task to start at 0x"
no_such_task:   .asciz  ": there is no task 0x"
unknown_call:   .asciz  ": there is no system call 0x"

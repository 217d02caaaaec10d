; A task that breaks a rule is stopped, and a call that makes no sense is refused. Both say why.

; rdi holds the fault's code and cr2 the address. The CPU's five words are on top of the stack.
        section .text
page_fault:
        mov     esi, read_only
        test    dil, PRESENT
        jnz     .known
        mov     esi, not_mapped
.known: mov     rdi, cr2
        cmp     rdi, kernel_start
        jb      stop_task
        cmp     rdi, kernel_end
        jae     stop_task
        mov     esi, kernel_memory
        jmp     stop_task

bad_instruction:
        mov     rdi, [rsp]
        mov     esi, privileged
stop_task:
        test    byte [rsp + 8], 3       ; the mode in which it happened
        jz      panic
        mov     edx, stopped
        call    complain
        jmp     sys_exit

panic:  mov     rdi, [rsp]
        mov     esi, own_fault
        mov     edx, panicked
        call    complain
        jmp     power_off

; long refuse(long value, const char *why)
refuse: mov     edx, refused
        call    complain
        mov     rax, -1
        ret

; void complain(long value, const char *why, const char *what)
complain:
        push    rdi
        push    rsi
        mov     rdi, rdx
        call    print
        mov     rdi, [current]
        mov     rdi, [rdi + task.id]
        mov     esi, 10
        call    print_number
        pop     rdi
        call    print
        pop     rdi
        mov     esi, 16
        call    print_number
        mov     al, 10
        jmp     print_byte

        section .data
stopped:        db      "kernel: stopped task ", 0
refused:        db      "kernel: refused task ", 0
panicked:       db      "kernel: panic in task ", 0
kernel_memory:  db      ": it touched kernel memory at 0x", 0
read_only:      db      ": it wrote to a read-only page at 0x", 0
not_mapped:     db      ": nothing is mapped at 0x", 0
privileged:     db      ": it ran a privileged or faulty instruction at 0x", 0
own_fault:      db      ": the kernel itself faulted at 0x", 0
not_its_memory: db      ": it may not read all of the text at 0x", 0
not_its_code:   db      ": a task cannot start at 0x", 0
too_many_tasks: db      ": there is no room for a task to start at 0x", 0
no_such_task:   db      ": there is no task 0x", 0
unknown_call:   db      ": there is no system call 0x", 0

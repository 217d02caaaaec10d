// The system calls. Each is an ordinary function, but must distrust its arguments.

        .data
        .balign 8
call_table:
        .quad   sys_getpid, sys_write, sys_yield, sys_wake, sys_wait, sys_spawn, sys_exit

// long getpid(void)
        .text
sys_getpid:
        mrs     x0, tpidr_el1           // the record of the running task
        ldr     x0, [x0, #TASK_PID]     // this load is all that the caller came for
        ret

// long write(const char *text, long length)
// The kernel can read everything, so it must not read for a task what that task could not.
sys_write:
        push    x1, x30
        bl      user_may_read
        cbz     x2, 1f
        bl      print_bytes
        pop     x0, x30
        ret
1:      pop     x1, x30
        adr     x1, not_its_memory
        b       refuse

// long yield(void)
sys_yield:
        push    xzr, x30                // the call's answer, and our way back
        bl      give_way                // other tasks run before this returns
        pop     x0, x30
        ret

// long wake(long id)
// Gives that task a token. With `wait`, this is a pipe that carries no data.
sys_wake:
        adr     x1, no_such_task
        ldr     x2, task_count
        cmp     x0, x2
        b.hs    refuse
        ldr     x1, =tasks
        mov     x2, #TASK_SIZE
        madd    x0, x0, x2, x1
give_token:
        push    xzr, x30
        ldp     x1, x2, [x0, #TASK_TOKENS]
        add     x1, x1, #1
        stp     x1, xzr, [x0, #TASK_TOKENS]     // one more token, and no longer waiting
        cbz     x2, 1f
        bl      make_ready              // It may run again, but we keep the CPU for now.
1:      pop     x0, x30
        ret

// long wait(void)
// Takes a token, and blocks until there is one.
sys_wait:
        push    xzr, x30
1:      mrs     x0, tpidr_el1
        ldr     x1, [x0, #TASK_TOKENS]
        cbnz    x1, 2f
        mov     x1, #1
        str     x1, [x0, #TASK_WAITING]
        bl      schedule                // To block is to leave the CPU without joining the queue.
        b       1b
2:      sub     x1, x1, #1
        str     x1, [x0, #TASK_TOKENS]
        pop     x0, x30
        ret

no_such_call:
        mov     x0, x8
        adr     x1, unknown_call
        b       refuse

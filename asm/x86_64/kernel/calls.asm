; The system calls. Each is an ordinary function, but must distrust its arguments.

        section .data
call_table:
        dq      sys_getpid, sys_write, sys_yield, sys_wake, sys_wait, sys_spawn, sys_exit

; long getpid(void)
        section .text
sys_getpid:
        mov     rax, [current]          ; the record of the running task
        mov     rax, [rax + task.pid]   ; this load is all that the caller came for
        ret

; long write(const char *text, long length)
; The kernel can read everything, so it must not read for a task what that task could not.
sys_write:
        push    rdi
        push    rsi
        call    user_may_read
        pop     rsi
        pop     rdi
        test    rax, rax
        jz      .refuse
        push    rsi
        call    print_bytes
        pop     rax
        ret
.refuse:
        mov     esi, not_its_memory
        jmp     refuse

; long yield(void)
sys_yield:
        call    give_way                ; other tasks run before this returns
        xor     eax, eax                ; the call's answer
        ret

; long wake(long id)
; Gives that task a token. With `wait`, this is a pipe that carries no data.
sys_wake:
        mov     esi, no_such_task
        cmp     rdi, [task_count]
        jae     refuse
        imul    rdi, task_size
        add     rdi, tasks
give_token:
        inc     qword [rdi + task.tokens]
        btr     qword [rdi + task.waiting], 0
        jnc     .done
        call    make_ready              ; It may run again, but we keep the CPU for now.
.done:  xor     eax, eax
        ret

; long wait(void)
; Takes a token, and blocks until there is one.
sys_wait:
        mov     rax, [current]
        cmp     qword [rax + task.tokens], 0
        jne     .take
        mov     qword [rax + task.waiting], 1
        call    schedule                ; To block is to leave the CPU without joining the queue.
        jmp     sys_wait
.take:  dec     qword [rax + task.tokens]
        xor     eax, eax
        ret

no_such_call:
        mov     rdi, rax
        mov     esi, unknown_call
        jmp     refuse

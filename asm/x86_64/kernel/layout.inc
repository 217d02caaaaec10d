PAGE            equ     4096
MOST_TASKS      equ     24              ; in all: nothing is ever freed. Task 0 is the boot code.

; What a task can see. The kernel lies below, from 0x100000, and only the kernel may touch it.
USER_START      equ     0x400000        ; the program and the vDSO's code: read-only
CLOCK_PAGE      equ     0x410000        ; the vDSO's data: read-only, and the same page for all
USER_DATA       equ     0x411000        ; one page for each process
USER_STACKS     equ     0x420000        ; one page for each task, with a gap below it
USER_END        equ     0x600000

; The number goes in rax. A call answers in rax, -1 if it refuses, and destroys only rcx and r11.
SYS_getpid      equ     0
SYS_write       equ     1
SYS_yield       equ     2
SYS_wake        equ     3
SYS_wait        equ     4
SYS_spawn       equ     5
SYS_exit        equ     6
CALL_COUNT      equ     7

        struc   task
.next:          resq    1               ; in the run queue
.saved_sp:      resq    1               ; its kernel stack pointer, while it is not running
.stack_top:     resq    1               ; of its kernel stack
.root:          resq    1               ; of its page tables. Threads share one.
.id:            resq    1
.pid:           resq    1               ; the id of the first task in its process
.parent:        resq    1
.tokens:        resq    1               ; wake-ups that it has not yet waited for
.waiting:       resq    1
        endstruc

        section .entry  progbits alloc exec write
        section .stacks nobits alloc write
        section .user   progbits alloc exec

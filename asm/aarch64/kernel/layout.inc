PAGE            = 4096
MOST_TASKS      = 24                    // in all: nothing is ever freed. Task 0 is the boot code.

// What a task can see. The kernel lies below, from 0x40100000, and only the kernel may touch it.
USER_START      = 0x40400000            // the program and the vDSO's code: read-only
CLOCK_PAGE      = 0x40410000            // the vDSO's data: read-only, and the same page for all
USER_DATA       = 0x40411000            // one page for each process
USER_STACKS     = 0x40420000            // one page for each task, with a gap below it
USER_END        = 0x40600000

// The number goes in x8. A call answers in x0, -1 if it refuses, and destroys nothing else.
SYS_getpid      = 0
SYS_write       = 1
SYS_yield       = 2
SYS_wake        = 3
SYS_wait        = 4
SYS_spawn       = 5
SYS_exit        = 6
CALL_COUNT      = 7

// The record of a task. tpidr_el1, a register that user mode cannot see, points to the running one.
TASK_NEXT       = 0                     // in the run queue
TASK_SAVED_SP   = 8                     // its kernel stack pointer, while it is not running
TASK_ROOT       = 16                    // of its page tables, with their ASID. Threads share one.
TASK_ID         = 24
TASK_PID        = 32                    // the id of the first task in its process
TASK_PARENT     = 40
TASK_TOKENS     = 48                    // wake-ups that it has not yet waited for
TASK_WAITING    = 56
TASK_SIZE       = 64

        .macro  push first, second      // in pairs, since sp must stay a multiple of 16
        stp     \first, \second, [sp, #-16]!
        .endm
        .macro  pop first, second
        ldp     \first, \second, [sp], #16
        .endm

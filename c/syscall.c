/* The cost of entering the kernel and coming straight back. The loops are in asm/ARCH/loops. */
#include "common/controls.h"

long syscall_loop(long count);
void wrapped_loop(long count);
void call_loop(long count);
void counter_loop(long count);
void empty_loop(long count);

static void system_calls(void *unused, long count)
{
    (void)unused;
    long result = syscall_loop(count);
    if (result < 0)
        count_failures(1, (int)-result);
}

static void wrapped_calls(void *unused, long count)
{
    (void)unused;
    wrapped_loop(count);
}

static void assembly_calls(void *unused, long count)
{
    (void)unused;
    call_loop(count);
}

static void counter_reads(void *unused, long count)
{
    (void)unused;
    counter_loop(count);
}

static void counting_only(void *unused, long count)
{
    (void)unused;
    empty_loop(count);
}

int main(int argc, char **argv)
{
    start_harness(argc, argv, "Times a raw getppid system call, in assembly, beside its controls.");
    add_loop((struct loop){.name = "syscall",
                           .quantity = "syscall",
                           .about = "getppid, from an assembly loop",
                           .run = system_calls,
                           .batch_us = 10,
                           .batches = 4});
    /* The same call in two more forms. Their quantity says that they hold more than the call. */
    add_loop((struct loop){.name = "wrapped",
                           .quantity = "kernel_work",
                           .about = "getppid, in an assembly function",
                           .run = wrapped_calls});
    add_loop((struct loop){.name = "getppid",
                           .quantity = "kernel_work",
                           .about = "getppid through libc",
                           .run = getppid_calls});
    add_loop((struct loop){.name = "function_call",
                           .quantity = "function_call",
                           .about = "control: a call that stays in user mode",
                           .control = true,
                           .run = assembly_calls});
    add_loop((struct loop){.name = "timer_read",
                           .quantity = "timer_read",
                           .about = "control: one fenced read of the counter",
                           .control = true,
                           .run = counter_reads});
    add_loop((struct loop){.name = "empty_loop",
                           .quantity = "user_work",
                           .about = "control: the loop with nothing in it",
                           .control = true,
                           .run = counting_only});
    return measure_and_report();
}

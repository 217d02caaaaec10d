/* With a CPU each, the two never switch to one another: each wakes an idle CPU, and sleeps. */
#include "common/futex_loops.h"

static void sleep_in(atomic_int *bed)
{
    long result;
    do
        result = syscall(SYS_futex, bed, FUTEX_WAIT, 0, NULL, NULL, 0);
    while (result < 0 && errno == EINTR);
    must(result, "sleep on a futex");
}

/*
 * An awake CPU may answer before its waker has gone to sleep. So this pair always sleeps, and
 * repeats each wake-up until it has found the sleeper. `beds` is a futex for each side.
 */
static void wake_and_sleep(atomic_int *beds, int mine)
{
    while (must(syscall(SYS_futex, &beds[!mine], FUTEX_WAKE, 1, NULL, NULL, 0), "wake") == 0)
        ;
    sleep_in(&beds[mine]);
}

static void strict_round_trips(void *beds, long count)
{
    for (long i = 0; i < count; i++)
        wake_and_sleep(beds, TIMERS_TURN);
}

static void strict_echo(void *beds)
{
    sleep_in((atomic_int *)beds + PARTNERS_TURN);
    for (;;)
        wake_and_sleep(beds, PARTNERS_TURN);
}

enum variant { PROCESSES, THREADS, KEPT_AWAKE };

/* Medians: in the quickest batch across CPUs, the answers came before their readers slept. */
static void add(const char *name, const char *about, enum placement placement, enum variant variant)
{
    const bool awake = variant == KEPT_AWAKE;
    add_loop((struct loop){.name = name,
                           .quantity = "round_trip",
                           .about = about,
                           .control = placement == SAME_CPU,
                           .run = awake ? strict_round_trips : futex_round_trips,
                           .partner = awake ? strict_echo : futex_echo,
                           .state = shared_memory(2 * sizeof(atomic_int)),
                           .threads = variant == THREADS,
                           .cpus_awake = awake,
                           .phase = awake, /* its spinners must not meet the other loops */
                           .placement = placement,
                           .statistic = MEDIAN,
                           .batch_us = 500});
}

int main(int argc, char **argv)
{
    start_harness(argc, argv, "Times a futex round trip with the partner in different places.");
    add("same_cpu", "control: two processes on one CPU", SAME_CPU, PROCESSES);
    add("smt_siblings", "on the two halves of one core", SMT_SIBLING, PROCESSES);
    add("two_cpus", "on two cores", OTHER_CORE, PROCESSES);
    add("two_awake_cpus", "on two cores that never halt", OTHER_CORE, KEPT_AWAKE);
    add("two_sockets", "in two sockets", OTHER_SOCKET, PROCESSES);
    add("unpinned", "two processes, unpinned", UNPINNED, PROCESSES);
    add("unpinned_threads", "two threads, unpinned", UNPINNED, THREADS);
    return measure_and_report();
}

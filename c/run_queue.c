/* A switch takes microseconds. Getting the CPU back from busy tasks takes their time slices. */
#include "harness/counter.h"
#include "harness/harness.h"

#include <sched.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static long preemptions(void)
{
    struct rusage usage;
    checked(getrusage(RUSAGE_THREAD, &usage));
    return usage.ru_nivcsw;
}

/* Before Linux 6.6, yields are ignored for milliseconds. So insist until a switch is counted. */
static void go_to_the_back(void *state, long count)
{
    const uint64_t patience_ns = *(int *)state == 0 ? 0 : 100000000;
    for (long i = 0; i < count; i++) {
        long before = preemptions();
        uint64_t give_up = clock_ns() + patience_ns;
        do
            checked(sched_yield());
        while (preemptions() == before && clock_ns() < give_up);
    }
}

/* A task that slept has had less than its share, so it may be let in ahead of the queue. */
static void sleep_briefly(void *unused, long count)
{
    (void)unused;
    const struct timespec nap = {0, 100000};
    for (long i = 0; i < count; i++)
        checked(nanosleep(&nap, NULL));
}

/* The coarse clock steps at each timer interrupt. Linux reports a task's slice from 6.12 on. */
static void add_scheduler_facts(void)
{
    struct timespec step;
    if (clock_getres(CLOCK_MONOTONIC_COARSE, &step) == 0)
        add_fact("interrupt_ns", text("%ld", step.tv_nsec));
    struct {
        uint64_t unused[3], runtime_ns, more[2];
    } attributes = {0}; /* struct sched_attr, which most libcs lack */
    if (syscall(SYS_sched_getattr, 0, &attributes, sizeof attributes, 0) == 0 &&
        attributes.runtime_ns)
        add_fact("slice_ns", text("%ld", (long)attributes.runtime_ns));
}

int main(int argc, char **argv)
{
    static int busy[] = {0, 1, 2, 4, 8}; /* none is the control */
    start_harness(argc, argv, "Times how long a task waits for a CPU that busy tasks also want.");
    add_scheduler_facts();
    for (int i = 0; i < (int)LENGTH(busy); i++) {
        struct loop loop = {.quantity = "queue_wait",
                            .state = &busy[i],
                            .rivals = busy[i],
                            .statistic = MEAN,
                            .batch_us = 1000};
        loop.name = text("yield_%d", busy[i]);
        loop.about = text("from giving way to running again, beside %d busy", busy[i]);
        loop.point = (struct point){"after giving way", busy[i], "tasks"};
        loop.run = go_to_the_back;
        loop.phase = 2 * i;
        add_loop(loop);

        loop.name = text("sleep_%d", busy[i]);
        loop.about = text("a sleep of 100 µs, beside %d busy", busy[i]);
        loop.point.curve = "a 100 µs sleep";
        loop.run = sleep_briefly;
        loop.phase++;
        add_loop(loop);
    }
    return measure_and_report();
}

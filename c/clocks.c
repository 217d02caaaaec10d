/* Which clocks the vDSO can serve. The first four are those of Sauthoff's table. */
#include "common/clock_loops.h"
#include "common/controls.h"

#include <sys/time.h>

static struct clock {
    clockid_t id;
    const char *name, *about;
} clocks[] = {
    {CLOCK_REALTIME, "realtime", "CLOCK_REALTIME"},
    {CLOCK_MONOTONIC, "monotonic", "CLOCK_MONOTONIC"},
    {CLOCK_MONOTONIC_RAW, "monotonic_raw", "CLOCK_MONOTONIC_RAW"},
    {CLOCK_TAI, "tai", "CLOCK_TAI"},
    {CLOCK_MONOTONIC_COARSE, "coarse", "CLOCK_MONOTONIC_COARSE, which reads no counter"},
    {CLOCK_THREAD_CPUTIME_ID, "thread_cpu", "CLOCK_THREAD_CPUTIME_ID, which only the kernel knows"},
};

/* Given no place to put the time, the call would read no clock at all. */
static void read_time_of_day(void *unused, long count)
{
    (void)unused;
    struct timeval now;
    for (long i = 0; i < count; i++)
        checked(gettimeofday(&now, NULL));
}

int main(int argc, char **argv)
{
    start_harness(argc, argv, "Times each clock through libc, beside a real system call.");
    for (struct clock *clock = clocks; clock < clocks + LENGTH(clocks); clock++) {
        struct timespec now;
        bool missing = clock_gettime(clock->id, &now) < 0;
        add_loop((struct loop){.name = clock->name,
                               .quantity = "clock_read",
                               .about = clock->about,
                               .coarse = clock->id == CLOCK_MONOTONIC_COARSE,
                               .run = read_through_libc,
                               .state = &clock->id,
                               .not_measured = missing ? "this kernel has no such clock" : NULL,
                               .remedy = "Use a full Linux kernel, as in WSL2 or a VM."});
    }
    add_loop((struct loop){.name = "gettimeofday",
                           .quantity = "clock_read",
                           .about = "gettimeofday",
                           .run = read_time_of_day});
    add_syscall_control();
    return measure_and_report();
}

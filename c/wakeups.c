/*
 * A hand-off can go two ways. The woken task may preempt its waker, which then never has to sleep,
 * or the waker goes on to block. The scheduler mixes them as it likes, and the costs may differ.
 */
#include "common/pipe_loops.h"

#include <sched.h>
#include <sys/syscall.h>

/* A SCHED_BATCH task does not preempt when it wakes. Any user may choose that policy. */
static long set_policy(int policy)
{
    const struct sched_param no_priority = {0};
    return syscall(SYS_sched_setscheduler, 0, policy, &no_priority);
}

static void become_polite(void *unused)
{
    (void)unused;
    must(set_policy(SCHED_BATCH), "enter SCHED_BATCH");
}

static void polite_echo(void *channel)
{
    become_polite(NULL);
    pipe_echo(channel);
}

/* Each pair has a phase and a control of its own: a change of policy would sway the mixture. */
static void add_pair(struct loop loop, const char *how)
{
    const struct loop *control =
        add_loop((struct loop){.name = loop.phase ? "polite_self" : "pipe_self",
                               .run = pipe_to_self,
                               .phase = loop.phase,
                               .state = open_channel()});
    loop.run = pipe_round_trips;
    loop.batch_us = ROUND_TRIP_BATCH_US;
    loop.batches = 4;
    loop.state = open_channel();
    loop.quantity = "round_trip";
    loop.about = text("round trip, %s", how);
    add_figure((struct figure){.name = text("switch_%s", loop.name),
                               .quantity = "switch",
                               .about = text("one switch, %s", how),
                               .terms = {{0.5, add_loop(loop)}, {-1, control}}});
}

int main(int argc, char **argv)
{
    start_harness(argc, argv, "Times the pipe ping-pong with and without preemption on waking.");
    bool possible = set_policy(SCHED_BATCH) == 0 && set_policy(SCHED_OTHER) == 0;
    add_pair((struct loop){.name = "usual", .partner = pipe_echo}, "as the scheduler likes");
    add_pair((struct loop){.name = "blocking",
                           .partner = polite_echo,
                           .prepare = become_polite,
                           .phase = 1,
                           .not_measured = possible ? NULL : "SCHED_BATCH is not available here",
                           .remedy = "Use a full Linux kernel, as in WSL2 or a VM."},
             "both sides made to block");
    return measure_and_report();
}

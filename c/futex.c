/* Threads share an address space, so a switch between them leaves the page tables alone. */
#include "common/futex_loops.h"

static void add_pair(const char *kind, bool threads)
{
    const struct loop *pair =
        add_loop((struct loop){.name = kind,
                               .quantity = "round_trip",
                               .about = text("there and back between two %s", kind),
                               .run = futex_round_trips,
                               .partner = futex_echo,
                               .state = new_futex(),
                               .threads = threads});
    /* Nothing is subtracted: whether a hand-off takes one call or two is up to the scheduler. */
    add_figure((struct figure){.name = text("switch_%s", kind),
                               .quantity = "switch",
                               .about = text("one switch between %s, with its futex calls", kind),
                               .terms = {{0.5, pair}}});
}

int main(int argc, char **argv)
{
    start_harness(argc, argv,
                  "Times a futex ping-pong on one CPU, between processes and between threads.");
    add_loop((struct loop){.name = "wake_nobody",
                           .quantity = "kernel_work",
                           .about = "control: a futex wake-up that finds nobody",
                           .control = true,
                           .run = futex_to_self,
                           .state = new_futex()});
    add_pair("processes", false);
    add_pair("threads", true);
    return measure_and_report();
}

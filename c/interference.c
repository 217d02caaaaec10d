/* Li, Ding and Shen guard their measurement with pinning and priority. Here each meets a rival. */
#include "common/pipe_loops.h"

/* Means over long batches, as other tools take them: the floor would hide the interference. */
static void add(const char *name, const char *about, int rivals, enum placement placement,
                bool realtime)
{
    static int phase;
    add_loop((struct loop){.name = name,
                           .quantity = "round_trip",
                           .about = about,
                           .control = rivals == 0,
                           .run = pipe_round_trips,
                           .partner = pipe_echo,
                           .state = open_channel(),
                           .rivals = rivals,
                           .placement = placement,
                           .realtime = realtime,
                           .phase = phase++,
                           .statistic = MEAN,
                           .batch_us = 5000});
}

int main(int argc, char **argv)
{
    start_harness(argc, argv, "Times the mean pipe round trip while another process spins.");
    add("quiet", "control: pinned, with no rival", 0, SAME_CPU, false);
    add("pinned", "pinned to the rival's CPU", 1, SAME_CPU, false);
    add("pinned_realtime", "pinned to the rival's CPU, real-time", 1, SAME_CPU, true);
    add("unpinned", "all three unpinned", 1, UNPINNED, false);
    add("unpinned_realtime", "all three unpinned, real-time", 1, UNPINNED, true);
    return measure_and_report();
}

/*
 * Sigoure's working set, which both processes write. On one CPU each leaves it in the cache for the
 * other. On two, every line must travel between the cores at every hand-off.
 */
#include "common/futex_loops.h"
#include "common/walks.h"

#include <string.h>

enum { BATCH_US = 300 };
enum { PAGE_KIB = 4 }; /* the unit of his plots, whatever the size of this machine's pages */

struct set {
    atomic_int *turn;
    char *pages;
    size_t bytes;
};

__attribute__((noinline)) static void overwrite(const struct set *set)
{
    memset(set->pages, 1, set->bytes);
    KEEP(set->pages);
}

static void alone(void *set, long count)
{
    for (long i = 0; i < count; i++)
        overwrite(set);
}

/* A cache can take many laps to adapt to a large set, and the control comes first. */
static void settle(void *set)
{
    alone(set, 20);
}

static void round_trips(void *state, long count)
{
    const struct set *set = state;
    for (long i = 0; i < count; i++) {
        overwrite(set);
        futex_round_trips(set->turn, 1);
    }
}

static void partner(void *state)
{
    const struct set *set = state;
    for (;;) {
        await_turn(set->turn, PARTNERS_TURN);
        overwrite(set);
        give_turn(set->turn, TIMERS_TURN);
    }
}

static void add_pair(const char *name, const char *curve, enum placement placement,
                     const struct loop *control)
{
    struct set *set = private_memory(sizeof *set);
    *set = *(struct set *)control->state;
    set->turn = new_futex();
    if (placement != SAME_CPU) /* or the control would pay for fetching the lines back */
        set->pages = shared_memory(set->bytes);
    long kib = (long)(set->bytes / 1024);
    const struct loop *pair = add_loop((struct loop){.name = text("pair_%s_%ld", name, kib),
                                                     .run = round_trips,
                                                     .partner = partner,
                                                     .state = set,
                                                     .placement = placement,
                                                     .batch_us = BATCH_US});
    add_figure((struct figure){.name = text("%s_%ld", name, kib),
                               .quantity = "switch_total",
                               .about = text("%s, %ld KiB shared, less the writing", curve, kib),
                               .terms = {{0.5, pair}, {-1, control}},
                               .statistic = MEDIAN,
                               .point = {curve, (double)kib, "KiB"}});
}

static void add_size(long kib)
{
    struct set *set = private_memory(sizeof *set);
    set->bytes = (size_t)kib * 1024;
    set->pages = shared_memory(set->bytes);
    const struct loop *control = add_loop((struct loop){.name = text("alone_%ld", kib),
                                                        .run = alone,
                                                        .before_turn = settle,
                                                        .state = set,
                                                        .batch_us = BATCH_US});
    add_figure((struct figure){.name = text("page_%ld", kib),
                               .quantity = "user_work",
                               .about = text("control: writing one 4 KiB page of %ld KiB", kib),
                               .control = true,
                               .terms = {{(double)PAGE_KIB / (double)kib, control}},
                               .statistic = MEDIAN,
                               .point = {"writing one page", (double)kib, "KiB"}});
    add_pair("same_cpu", "hand-off on one CPU", SAME_CPU, control);
    add_pair("two_cpus", "hand-off between two CPUs", OTHER_CORE, control);
}

int main(int argc, char **argv)
{
    start_harness(argc, argv, "Times a hand-off between two processes that write the same pages.");
    long l1 = cache_kib_or(1, 32), l2 = l2_kib();
    const long sizes[] = {PAGE_KIB, l1 / 2, l1 * 2, l2 / 2, l2, l2 * 2};
    long previous = 0;
    for (size_t i = 0; i < LENGTH(sizes); i++)
        if (sizes[i] > previous)
            add_size(previous = sizes[i]);
    return measure_and_report();
}

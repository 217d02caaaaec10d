/* The indirect and the total cost of a switch, by the size of the data and the way it is walked. */
#include "common/pipe_loops.h"
#include "common/victim.h"

static const struct walk WALKS[] = {
    {"chase", "pointer chase", chase, false},
    {"stride128", "stride 128 B", long_stride, false},
    {"sequential", "in order", in_order, false},
    {"stride8", "stride 8 B", add_in_order, true}, /* as Li, Ding and Shen walk */
};

/* In 64ths of L2. Largest first, so that each array is part of one that has just been used. */
static const struct size {
    long share;
    bool for_every_walk; /* the one that writes is slow, and does without the others */
} SIZES[] = {{128, true}, {96, false}, {80, false}, {64, true}, {56, false}, {48, true},
             {40, false}, {32, true},  {24, true},  {16, true}, {8, true},   {1, true}};

/* Both processes have an array of the same size. The total adds the direct cost to the refill. */
static void add_point(struct trial trial, const struct figure *direct)
{
    const char *curve = trial.walk->curve;
    long kib = (long)(trial.array.bytes / 1024);
    const char *name = text("%s_%ld", trial.walk->name, kib);
    struct figure figure = refill(name, trial);
    figure.about = text("indirect cost, %ld KiB each, %s", kib, curve);
    figure.point = (struct point){text("indirect, %s", curve), (double)kib, "KiB"};
    add_figure(figure);

    figure.name = text("total_%s", name);
    figure.quantity = "switch_total";
    figure.about = text("total cost, %ld KiB each, %s", kib, curve);
    figure.point.curve = text("total, %s", curve);
    figure.terms[2] = direct->terms[0];
    figure.terms[3] = direct->terms[1];
    add_figure(figure);
}

int main(int argc, char **argv)
{
    start_harness(argc, argv, "Times what a process's data costs to fetch again after a switch.");
    const struct loop *alone = add_loop((struct loop){
        .name = "pipe_self", .run = pipe_to_self, .batches = 4, .state = open_channel()});
    const struct loop *pair = add_loop((struct loop){.name = "round_trip",
                                                     .run = pipe_round_trips,
                                                     .partner = pipe_echo,
                                                     .batch_us = ROUND_TRIP_BATCH_US,
                                                     .batches = 24,
                                                     .state = open_channel()});
    const struct figure direct = {.name = "direct",
                                  .quantity = "switch",
                                  .about = "direct cost, with no array",
                                  .terms = {{0.5, pair}, {-1, alone}}};
    add_figure(direct);

    const long l2 = l2_kib();
    struct array arena = new_arena((size_t)l2 * 2048);
    const struct polluter polluter = {open_channel(), arena.bytes};
    add_fact("huge_pages", has_huge_pages() ? "yes" : "no");
    for (const struct size *size = SIZES; size < SIZES + LENGTH(SIZES); size++) {
        struct array array = next_array(&arena, (size_t)(l2 * size->share / 64) * 1024);
        for (const struct walk *walk = WALKS; walk < WALKS + LENGTH(WALKS); walk++)
            if (size->for_every_walk || !walk->writes)
                add_point((struct trial){walk, array, array.bytes, &polluter}, &direct);
    }
    return measure_and_report();
}

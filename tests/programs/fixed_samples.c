/* Prints a plan whose samples and counts come from a seed, the first argument. Times nothing. */
#include "harness/internal.h"

#include <stdlib.h>

static unsigned seed;

static long up_to(long most)
{
    return 1 + rand_r(&seed) % most;
}

static void never_run(void *unused, long count)
{
    (void)unused, (void)count;
}

static void make_room(struct record *record, long sample_count, long batch, int task_count)
{
    record->batch = batch;
    record->warmup = up_to(1000);
    record->sample_count = sample_count;
    record->samples = private_memory((size_t)sample_count * sizeof record->samples[0]);

    const enum role roles[] = {TIMER, RIVAL, PARTNER};
    record->task_count = task_count;
    record->tasks = private_memory(LENGTH(roles) * sizeof record->tasks[0]);
    for (size_t i = 0; i < LENGTH(roles); i++) {
        long most = record->warmup + batch * sample_count;
        record->tasks[i] = (struct task){
            .role = roles[i], .counted = true, .switches = {up_to(most), up_to(most)}};
    }
}

/* The samples have a long tail, so that floor, median and mean lie well apart. */
static const struct loop *fill(struct loop loop, long sample_count, long least_ticks, long batch)
{
    loop.run = never_run;
    loop.phase = loop.against ? loop.against->phase : plan.phase_count++;
    plan.rounds[loop.phase] = sample_count;
    add_loop(loop);
    struct record *record = &plan.records[plan.record_count - 1];
    make_room(record, sample_count, batch, loop.rivals ? 2 : 3);
    for (long i = 0; i < sample_count; i++)
        record->samples[i] = (uint64_t)(least_ticks + least_ticks * up_to(300) * up_to(30) / 1000);
    return &record->loop;
}

static const struct loop *made_up(const char *name, long sample_count, long least_ticks, long batch)
{
    return fill((struct loop){.name = name}, sample_count, least_ticks, batch);
}

/* A neighbour shares the core in some of the later rounds of each phase. */
static void make_up_the_core_loops(void)
{
    long all_rounds = 0;
    for (int phase = 0; phase < plan.phase_count; phase++)
        all_rounds += plan.rounds[phase];
    add_core_loops();
    struct record *chain = &plan.records[plan.record_count - 2], *probe = chain + 1;
    make_room(chain, all_rounds, 1, 1);
    make_room(probe, all_rounds, 1, 1);
    for (long phase = 0, at = 0; phase < plan.phase_count; phase++)
        for (long round = 0; round < plan.rounds[phase]; round++, at++) {
            chain->samples[at] = 500;
            probe->samples[at] = (uint64_t)((round > 6 && up_to(3) == 1 ? 1600 : 1000) + up_to(40));
        }
}

static void add_with_each_statistic(struct figure figure)
{
    const char *name = figure.name;
    figure.quantity = "user_work";
    for (figure.statistic = FLOOR; figure.statistic <= PAIRED; figure.statistic++) {
        figure.name = text("%s_%d", name, figure.statistic);
        add_figure(figure);
    }
}

int main(int argc, char **argv)
{
    seed = (unsigned)strtoul(argv[1], NULL, 10);
    argv[1] = argv[0];
    start_harness(argc - 1, argv + 1, "Prints made-up samples.");
    plan.counter_hz = 1e6 * (double)up_to(4000);
    plan.counter_step = 1;

    const struct loop *single = made_up("single", 1, 700, 1), *two = made_up("two", 2, 900, 7),
                      *odd = made_up("odd", 101, 50000, 40), *even = made_up("even", 10, 3000, 900),
                      *slow = made_up("slow", 11, 5000000000, 1),
                      *uncounted = made_up("uncounted", 12, 800, 3),
                      *absent = add_loop(
                          (struct loop){.name = "absent", .not_measured = "no", .remedy = "None."});
    const struct loop *waits = fill((struct loop){.name = "waits", .rivals = 1}, 30, 8000, 1),
                      *beside =
                          fill((struct loop){.name = "beside", .against = odd}, 101, 60000, 40);
    record_of(uncounted)->tasks[2].counted = false;
    make_up_the_core_loops();

    const struct figure figures[] = {
        {.name = "single", .terms = {{1, single}}},
        {.name = "two", .terms = {{1, two}}},
        {.name = "odd", .terms = {{1, odd}}},
        {.name = "even", .terms = {{1, even}}},
        {.name = "slow", .terms = {{1, slow}}},
        {.name = "uncounted", .terms = {{1, uncounted}}},
        {.name = "waits", .terms = {{1, waits}}},
        {.name = "pair", .terms = {{1, beside}, {-1, odd}, {0.5, even}}},
        {.name = "negative", .terms = {{0.5, even}, {-1, odd}}},
        {.name = "four", .terms = {{0.5, odd}, {-1, two}, {-0.5, even}, {1, single}}},
        {.name = "repeated", .terms = {{0.5, odd}, {-1, even}, {0.25, odd}, {1, two}}},
        {.name = "cancelled", .terms = {{1, odd}, {-1, odd}}},
        {.name = "absent", .terms = {{1, odd}, {-1, absent}}},
        {.name = "near", .terms = {{1, even}}, .point = {"curve", 1, "KiB"}},
        {.name = "far", .terms = {{1, odd}}, .point = {"curve", 2, "KiB"}},
        {.name = "beyond", .terms = {{1, absent}}, .point = {"curve", 3, "KiB"}},
    };
    for (size_t i = 0; i < LENGTH(figures); i++)
        add_with_each_statistic(figures[i]);
    void (*const print[])(void) = {[LINE] = print_line, [TABLE] = print_table, [JSON] = print_json};
    print[options.output]();
    return 0;
}

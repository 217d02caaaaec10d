/*
 * Bartz's ping-pong. A thread that is woken while its waker still holds the mutex must block again,
 * so a round trip can take more than two switches. Only the witness knows how many.
 */
#include "harness/harness.h"

#include <pthread.h>

struct table {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    enum side { TIMER, PARTNER } turn;
};

static void hand_over(struct table *table, enum side to)
{
    must_succeed(pthread_mutex_lock(&table->lock), "lock");
    table->turn = to;
    must_succeed(pthread_cond_signal(&table->changed), "signal");
    must_succeed(pthread_mutex_unlock(&table->lock), "unlock");
}

static void await_turn(struct table *table, enum side mine)
{
    must_succeed(pthread_mutex_lock(&table->lock), "lock");
    while (table->turn != mine)
        must_succeed(pthread_cond_wait(&table->changed, &table->lock), "wait");
    must_succeed(pthread_mutex_unlock(&table->lock), "unlock");
}

static void round_trips(void *table, long count)
{
    for (long i = 0; i < count; i++) {
        hand_over(table, PARTNER);
        await_turn(table, TIMER);
    }
}

static void echo(void *table)
{
    for (;;) {
        await_turn(table, PARTNER);
        hand_over(table, TIMER);
    }
}

static void to_self(void *table, long count)
{
    for (long i = 0; i < count; i++) {
        hand_over(table, TIMER);
        await_turn(table, TIMER);
    }
}

static struct table *new_table(void)
{
    struct table *table = private_memory(sizeof *table);
    must_succeed(pthread_mutex_init(&table->lock, NULL), "make a mutex");
    must_succeed(pthread_cond_init(&table->changed, NULL), "make a condition variable");
    return table;
}

/* Medians: the quickest batch would be the one in which the scheduler happened to switch least. */
static void add(const char *name, const char *about, enum placement placement, bool realtime)
{
    add_loop((struct loop){.name = name,
                           .quantity = "round_trip",
                           .about = about,
                           .run = round_trips,
                           .partner = echo,
                           .threads = true,
                           .state = new_table(),
                           .placement = placement,
                           .realtime = realtime,
                           .statistic = MEDIAN,
                           .batch_us = 500});
}

int main(int argc, char **argv)
{
    start_harness(argc, argv, "Times two threads that take turns through a condition variable.");
    add_loop((struct loop){.name = "alone",
                           .quantity = "user_work",
                           .about = "control: one hand-off with nobody waiting",
                           .control = true,
                           .run = to_self,
                           .state = new_table(),
                           .statistic = MEDIAN});
    add("plain", "round trip, on any CPU", UNPINNED, false);
    add("pinned", "round trip, on one CPU", SAME_CPU, false);
    add("realtime", "round trip, real-time, on any CPU", UNPINNED, true);
    add("pinned_realtime", "round trip, real-time, on one CPU", SAME_CPU, true);
    return measure_and_report();
}

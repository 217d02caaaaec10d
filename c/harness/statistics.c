/*
 * A figure from its samples, for a program that is run by hand. Estimator 2 gives the same for one
 * pass, unless it calls the figure disturbed.
 */
#include "internal.h"

#include <math.h>
#include <stdlib.h>

static const double CALM_WITHIN = 0.03, FLOOR_QUANTILE = 0.05;
enum { LEAST_CALM_ROUNDS = 5 };

struct numbers {
    double *at;
    long count;
};

static struct numbers room_for(long count)
{
    double *room = calloc((size_t)count + 1, sizeof(double));
    if (!room)
        fail("out of memory for the samples. Give a smaller --seconds.");
    return (struct numbers){room, 0};
}

static int ascending(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* The smallest has rank 0. Sorts the numbers. */
static double ranked(struct numbers numbers, long rank)
{
    qsort(numbers.at, (size_t)numbers.count, sizeof(double), ascending);
    return numbers.at[rank < numbers.count ? rank : numbers.count - 1];
}

static double statistic_of(struct numbers numbers, enum statistic statistic)
{
    const long count = numbers.count;
    if (statistic == FLOOR)
        return ranked(numbers, (long)(FLOOR_QUANTILE * (double)(count - 1)));
    if (statistic == MEDIAN)
        return (ranked(numbers, (count - 1) / 2) + ranked(numbers, count / 2)) / 2;
    double sum = 0;
    for (long i = 0; i < count; i++)
        sum += numbers.at[i];
    return sum / (double)count;
}

/* The slower of the probes before and after a round. The first round has none before it. */
static double crowding(long round)
{
    const struct record *probe = core_share();
    long other = round > 0 ? round - 1 : probe->sample_count > 1;
    return fmax((double)probe->samples[round], (double)probe->samples[other]);
}

static double nth_least_crowding(long first_round, long rounds, long rank)
{
    struct numbers all = room_for(rounds);
    while (all.count < rounds) {
        all.at[all.count] = crowding(first_round + all.count);
        all.count++;
    }
    double found = ranked(all, rank);
    free(all.at);
    return found;
}

/* In nanoseconds, less the control's if there is one. */
static struct numbers samples_of(const struct record *record, const struct record *control,
                                 bool calm_only)
{
    const long all_rounds = core_share()->sample_count, rounds = plan.rounds[record->loop.phase];
    long first = 0;
    for (int phase = 0; phase < record->loop.phase; phase++)
        first += plan.rounds[phase];
    double best = nth_least_crowding(0, all_rounds, all_rounds < 40 ? all_rounds / 20 : 2);
    double limit =
        fmax(best * (1 + CALM_WITHIN), nth_least_crowding(first, rounds, LEAST_CALM_ROUNDS - 1));

    if (record->loop.rivals > 0 && !record->loop.partner)
        limit = INFINITY; /* it only waits, and a shared core does not change that */

    struct numbers chosen = room_for(record->sample_count);
    for (long i = 0; i < record->sample_count; i++) {
        double ticks = (double)record->samples[i] / (double)record->batch;
        if (control)
            ticks -= (double)control->samples[i] / (double)control->batch;
        if (!calm_only || crowding(first + i * rounds / record->sample_count) <= limit)
            chosen.at[chosen.count++] = ticks * 1e9 / plan.counter_hz;
    }
    return chosen;
}

static bool is_pair(const struct term *term, const struct term *control)
{
    return term->loop->against == control->loop && term->weight > 0 &&
           control->weight == -term->weight;
}

static double term_ns(const struct record *record, const struct record *control,
                      enum statistic statistic, bool calm_only)
{
    struct numbers chosen = samples_of(record, control, calm_only);
    struct numbers all = samples_of(record, control, false);
    double ns = statistic_of(chosen, statistic);
    if (statistic == FLOOR)
        ns = fmin(ns, fmin(statistic_of(all, MEDIAN), statistic_of(all, MEAN)));
    free(chosen.at);
    free(all.at);
    return ns;
}

double figure_ns(const struct figure *figure, enum statistic statistic, bool calm_only)
{
    double ns = 0;
    FOR_EACH_TERM(term, figure) {
        const struct record *control = NULL;
        bool is_control = false;
        FOR_EACH_TERM(other, figure) {
            if (figure->statistic == PAIRED && is_pair(term, other))
                control = record_of(other->loop);
            is_control |= figure->statistic == PAIRED && is_pair(other, term);
        }
        enum statistic own = statistic != PAIRED ? statistic : control ? MEDIAN : FLOOR;
        if (!is_control)
            ns += term->weight * term_ns(record_of(term->loop), control, own, calm_only);
    }
    return ns;
}

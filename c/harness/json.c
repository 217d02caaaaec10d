/* The raw result for `switchbook run`: a Run as autograder/results/record.py defines it. */
#include "counter.h"
#include "internal.h"

#include <inttypes.h>
#include <stdio.h>
#include <time.h>

static void print_string(const char *before, const char *string)
{
    printf("%s\"", before);
    for (const unsigned char *c = (const unsigned char *)string; *c; c++)
        printf(*c < ' ' || *c == '"' || *c == '\\' ? "\\u%04x" : "%c", *c);
    printf("\"");
}

static void print_optional(const char *key, bool known, long value)
{
    if (known)
        printf(",\"%s\":%ld", key, value);
    else
        printf(",\"%s\":null", key);
}

static void print_task(const struct task *task)
{
    static const char *const ROLES[] = {
        [TIMER] = "timer", [PARTNER] = "partner", [RIVAL] = "rival"};
    print_string("{\"role\":", ROLES[task->role]);
    print_optional("voluntary", task->counted, task->switches.voluntary);
    print_optional("involuntary", task->counted, task->switches.involuntary);
    printf(",\"cpus\":[");
    for (int cpu = 0, listed = 0; cpu < CPU_SETSIZE; cpu++)
        if (CPU_ISSET(cpu, &task->cpus))
            printf("%s%d", listed++ ? "," : "", cpu);
    printf("]}");
}

static void print_loop(const struct record *record)
{
    const struct loop *loop = &record->loop;
    print_string("\n{\"name\":", loop->name);
    printf(",\"batch\":%ld,\"warmup\":%ld,\"operations\":%ld,\"wall_ns\":%" PRIu64, record->batch,
           record->warmup, operations(record), record->wall_ns);
    print_string(",\"placement\":", loop->placement == SAME_CPU   ? "one-cpu"
                                    : loop->placement == UNPINNED ? "unpinned"
                                                                  : "two-cpus");
    print_optional("phase", loop->phase != EVERY_PHASE, loop->phase);
    if (loop->against)
        print_string(",\"against\":", loop->against->name);
    printf(",\"realtime\":%s,\"tasks\":[", loop->realtime ? "true" : "false");
    long failed_calls = 0;
    int error = 0;
    for (int i = 0; i < record->task_count; i++) {
        printf("%s", i ? "," : "");
        print_task(&record->tasks[i]);
        failed_calls += record->tasks[i].failed_calls;
        error = record->tasks[i].failed_calls ? record->tasks[i].error : error;
    }
    printf("],\"failed_calls\":%ld", failed_calls);
    print_optional("error", failed_calls > 0, error);
    print_optional("expected_error", loop->expected_error != 0, loop->expected_error);
    printf(",\"samples\":[");
    for (long i = 0; i < record->sample_count; i++)
        printf("%s%" PRIu64, i ? "," : "", record->samples[i]);
    printf("]}");
}

static void print_figure(const struct figure *figure)
{
    static const char *const STATISTICS[] = {
        [FLOOR] = "floor", [MEDIAN] = "median", [MEAN] = "mean", [PAIRED] = "paired"};
    print_string("\n{\"name\":", figure->name);
    print_string(",\"quantity\":", figure->quantity);
    print_string(",\"about\":", figure->about ? figure->about : figure->name);
    print_string(",\"statistic\":", STATISTICS[figure->statistic]);
    printf("%s", figure->control ? ",\"control\":true" : "");
    printf("%s", figure->coarse ? ",\"coarse\":true" : "");
    if (figure->point.curve) {
        print_string(",\"point\":{\"curve\":", figure->point.curve);
        print_string(",\"unit\":", figure->point.unit);
        printf(",\"x\":%.17g}", figure->point.x);
    }
    const struct loop *missing = unmeasured_term(figure);
    if (missing) {
        print_string(",\"terms\":{},\"not_measured\":{\"reason\":", missing->not_measured);
        print_string(",\"remedy\":", missing->remedy);
    } else {
        printf(",\"terms\":{");
        FOR_EACH_TERM(term, figure) {
            print_string(term == figure->terms ? "" : ",", term->loop->name);
            printf(":%.17g", term->weight);
        }
    }
    printf("}}");
}

void print_json(void)
{
    char started[32];
    time_t start = time(NULL) - (time_t)(plan.wall_ns / 1000000000);
    strftime(started, sizeof started, "%Y-%m-%dT%H:%M:%SZ", gmtime(&start));
    print_string("{\"started\":", started);
    printf(",\"cpu\":%d,\"span_ticks\":%" PRIu64 ",\"wall_ns\":%" PRIu64, options.cpu,
           plan.span_ticks, plan.wall_ns);
    printf(",\"counter\":{\"name\":\"" COUNTER_NAME "\",\"hz\":%.0f,\"step\":%" PRIu64 "}",
           plan.counter_hz, plan.counter_step);

    printf(",\"estimator\":2,\"pause_ns\":%" PRIu64 ",\"passes\":[[", plan.pause_ns);
    for (int i = 0; i < plan.phase_count; i++)
        printf("%s%ld", i ? "," : "", plan.rounds[i]);
    printf("]],\"facts\":{");
    for (int i = 0; i < plan.fact_count; i++) {
        print_string(i ? "," : "", plan.facts[i].name);
        print_string(":", plan.facts[i].value);
    }
    printf("},\"figures\":[");
    for (int i = 0; i < plan.figure_count; i++) {
        printf("%s", i ? "," : "");
        print_figure(&plan.figures[i]);
    }
    printf("],\"loops\":[");
    for (int i = 0, listed = 0; i < plan.record_count; i++) {
        if (plan.records[i].loop.not_measured)
            continue;
        printf("%s", listed++ ? "," : "");
        print_loop(&plan.records[i]);
    }
    printf("]}\n");
}

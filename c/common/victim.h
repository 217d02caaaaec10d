/*
 * Times a cache's refill where it is paid. The victim warms its array, hands the CPU to a partner,
 * gets it back, and times one walk. The token tells the partner how much memory to write.
 */
#pragma once

#include "arena.h"
#include "pipes.h"

struct walk {
    const char *name, *curve;
    void (*through)(const struct array *array);
    bool writes;
};

struct trial {
    const struct walk *walk;
    struct array array;
    size_t polluted_bytes;
    const struct polluter *polluter;
};

struct polluter {
    struct channel *channel;
    size_t most_bytes;
};

static inline void pollute(void *state)
{
    const struct polluter *polluter = ((struct trial *)state)->polluter;
    volatile char *own = memset(huge_memory(polluter->most_bytes), 0, polluter->most_bytes);
    for (size_t bytes = 0;;) {
        must(read(polluter->channel->out.from, &bytes, sizeof bytes), "read the token");
        for (size_t at = 0; at < bytes; at += LINE_BYTES)
            own[at] = 1;
        send_token(polluter->channel->back.to);
    }
}

/* Not timed. It warms in order: during a slow chase, a shared L3 would lose the lines again. */
static inline void warm_and_lose_the_cpu(void *state)
{
    const struct trial *trial = state;
    const struct array *array = &trial->array;
    const struct channel *channel = trial->polluter->channel;
    for (int lap = 0; lap < 3; lap++)
        load_lines(trial->walk->writes ? (void *)array->numbers : array->lines, array->bytes,
                   LINE_BYTES);
    must(write(channel->out.to, &trial->polluted_bytes, sizeof(size_t)), "write the token");
    await_token(channel->back.from);
}

static inline void walk_once(void *state, long one)
{
    const struct trial *trial = state;
    (void)one;
    trial->walk->through(&trial->array);
}

static inline const struct loop *add_trial(const char *name, struct trial trial,
                                           const struct loop *control)
{
    struct trial *kept = private_memory(sizeof *kept);
    *kept = trial;
    return add_loop((struct loop){.name = name,
                                  .before_batch = warm_and_lose_the_cpu,
                                  .run = walk_once,
                                  .partner = pollute,
                                  .shares_partner = true,
                                  .against = control,
                                  .state = kept});
}

/* The control makes the same two switches, to a partner that touches nothing. */
static inline struct figure refill(const char *name, struct trial trial)
{
    struct trial spared = trial;
    spared.polluted_bytes = 0;
    const struct loop *control = add_trial(text("spared_%s", name), spared, NULL);
    const struct loop *polluted = add_trial(text("polluted_%s", name), trial, control);
    return (struct figure){.name = text("indirect_%s", name),
                           .quantity = "switch_indirect",
                           .terms = {{1, polluted}, {-1, control}},
                           .statistic = PAIRED};
}

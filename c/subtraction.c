/*
 * The total cost of a switch as Li, Ding and Shen find it. Each process walks a private array
 * whenever it has the CPU. The control walks one array and is never switched out.
 */
#include "common/arena.h"
#include "common/pipes.h"

/* The ping-pong and its control share this, so the timing process walks the same pages in both. */
struct work {
    struct channel *channel;
    struct pipe_ends own;
    size_t bytes;
    void *array;
};

/* Called in each process after the fork, so that each has pages of its own. */
static void fill(void *state)
{
    struct work *work = state;
    work->array = memset(huge_memory(work->bytes), 1, work->bytes);
}

static void walk_and_hand_over(const struct work *work, long count, int to, int from)
{
    for (long i = 0; i < count; i++) {
        load_lines(work->array, work->bytes, LINE_BYTES);
        send_token(to);
        await_token(from);
    }
}

static void with_partner(void *state, long count)
{
    const struct work *work = state;
    walk_and_hand_over(work, count, work->channel->out.to, work->channel->back.from);
}

static void alone(void *state, long count)
{
    const struct work *work = state;
    walk_and_hand_over(work, count, work->own.to, work->own.from);
}

static void fill_once(void *state)
{
    if (!((struct work *)state)->array)
        fill(state);
}

static void partner(void *state)
{
    const struct work *work = state;
    fill(state);
    await_token(work->channel->out.from);
    for (;;)
        walk_and_hand_over(work, 1, work->channel->back.to, work->channel->out.from);
}

static void add_size(long kib, int phase)
{
    struct work *work = private_memory(sizeof *work);
    *work = (struct work){open_channel(), open_pipe(), (size_t)kib * 1024, NULL};
    const struct loop *one =
        add_loop((struct loop){.name = text("alone_%ld", kib),
                               .quantity = "kernel_work",
                               .about = text("control: one turn, %ld KiB", kib),
                               .control = true,
                               .point = {"the control", (double)kib, "KiB"},
                               .run = alone,
                               .batches = 4,
                               .phase = phase,
                               .prepare = fill_once,
                               .state = work});
    const struct loop *two = add_loop((struct loop){.name = text("pair_%ld", kib),
                                                    .run = with_partner,
                                                    .batches = 4,
                                                    .phase = phase,
                                                    .prepare = fill_once,
                                                    .partner = partner,
                                                    .state = work});
    add_figure((struct figure){.name = text("total_sequential_%ld", kib),
                               .quantity = "switch_total",
                               .about = text("total cost by subtraction, %ld KiB each", kib),
                               .terms = {{0.5, two}, {-1, one}},
                               .point = {"total, by subtraction", (double)kib, "KiB"}});
}

int main(int argc, char **argv)
{
    start_harness(argc, argv, "Times a switch between two processes that each walk an array.");
    /* The difference is large beside the times only where one array fits L2 and two do not. */
    const long l2 = l2_kib();
    for (int eighths = 5; eighths <= 7; eighths++)
        add_size(l2 * eighths / 8, eighths - 5); /* apart, or each would evict the others */
    return measure_and_report();
}

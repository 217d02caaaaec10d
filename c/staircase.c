/* The time of one load rises in steps as an array outgrows one cache after another. */
#include "common/arena.h"

enum { LARGEST_KIB = 64 * 1024 }; /* beyond the L3 of most machines */

struct ring {
    const struct link *first, *at;
    size_t bytes;
};

static void follow_links(void *state, long count)
{
    struct ring *ring = state;
    const struct link *at = ring->at;
    for (long i = 0; i < count; i++)
        at = at->next;
    ring->at = at;
}

/* The other rings have had the caches since this one's last turn. */
static void warm(void *state)
{
    const struct ring *ring = state;
    for (int lap = 0; lap < 2; lap++)
        load_lines(ring->first, ring->bytes, LINE_BYTES);
}

/* Shuffling a million lines would take longer than timing them. This too visits every line. */
static void make_long_chain(struct link *links, size_t power_of_two)
{
    for (size_t i = 0; i < power_of_two; i++)
        links[i].next = &links[(i * 1664525 + 1013904223) % power_of_two];
}

static void add_step(long kib)
{
    struct ring *ring = private_memory(sizeof *ring);
    struct link *links = huge_memory((size_t)kib * 1024);
    *ring = (struct ring){links, links, (size_t)kib * 1024};
    (kib < LARGEST_KIB ? make_chain : make_long_chain)(links, ring->bytes / LINE_BYTES);
    add_loop((struct loop){.name = text("load_%ld", kib),
                           .quantity = "user_work",
                           .about = text("one load, from anywhere in %ld KiB", kib),
                           .point = {"one load", (double)kib, "KiB"},
                           .run = follow_links,
                           .before_turn = kib < LARGEST_KIB ? warm : NULL,
                           .statistic = MEDIAN,
                           .state = ring});
}

int main(int argc, char **argv)
{
    start_harness(argc, argv, "Times a load from a random place in ever larger arrays.");
    const long l2 = l2_kib();
    for (long kib = 8; kib < l2 / 2; kib *= 2)
        add_step(kib);
    const long quarters[] = {2, 3, 4, 6, 8, 16, 32}; /* of L2 */
    for (size_t i = 0; i < LENGTH(quarters) && l2 * quarters[i] / 4 < LARGEST_KIB; i++)
        add_step(l2 * quarters[i] / 4);
    add_step(LARGEST_KIB);
    return measure_and_report();
}

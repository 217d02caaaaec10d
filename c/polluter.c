/* The victim's data stays the same, and the other process's grows. How much can the victim lose? */
#include "common/victim.h"

int main(int argc, char **argv)
{
    static const struct walk walk = {"chase", "pointer chase", chase, false};
    static const long eighths[] = {1, 2, 4, 6, 8, 12, 16, 24}; /* of L2 */
    start_harness(argc, argv, "Times one array's refill after ever larger ones have been written.");
    const long l2 = l2_kib();
    struct array arena = new_arena((size_t)(l2 / 2) * 1024);
    const struct array victim = next_array(&arena, arena.bytes);
    const struct polluter polluter = {open_channel(), (size_t)l2 * 3 * 1024};
    add_fact("victim_kib", text("%ld", l2 / 2));

    for (size_t i = 0; i < LENGTH(eighths); i++) {
        long kib = l2 * eighths[i] / 8;
        struct figure figure =
            refill(text("%ld", kib), (struct trial){&walk, victim, (size_t)kib * 1024, &polluter});
        figure.about = text("indirect cost for %ld KiB, after %ld KiB", l2 / 2, kib);
        figure.point = (struct point){text("a victim of %ld KiB", l2 / 2), (double)kib, "KiB"};
        add_figure(figure);
    }
    return measure_and_report();
}

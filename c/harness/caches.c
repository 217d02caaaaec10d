/* How large the caches are: as the system says, or as a staircase of load times shows. */
#include "common/walks.h"
#include "counter.h"
#include "internal.h"

#include <math.h>
#include <sys/mman.h>

enum { USUAL_L2_KIB = 1024, LARGEST_L2_KIB = 16384 /* keeps a sweep within seconds */ };

long cache_kib(int level)
{
    char value[32];
#define CACHE "/sys/devices/system/cpu/cpu%d/cache/index%d/"
    for (int index = 0; read_file(value, sizeof value, CACHE "level", options.cpu, index);
         index++) {
        if (strtol(value, NULL, 10) == level &&
            read_file(value, sizeof value, CACHE "type", options.cpu, index) && value[0] != 'I' &&
            read_file(value, sizeof value, CACHE "size", options.cpu, index))
            return strtol(value, NULL, 10);
    }
    return 0;
}

/*
 * The first step lies beyond any L1 and within any L2. Misses in the TLB raise the time of a load
 * by less than double; leaving L2 raises it by more.
 */
long knee_kib(const long *kib, const double *ns, int steps)
{
    for (int step = 1; step + 1 < steps; step++)
        if (fmin(ns[step], ns[step + 1]) >
            2.5 * ns[0]) /* two in a row, so that it is no accident */
            return kib[step - 1];
    return 0;
}

static double load_ns(struct link *links, long kib)
{
    size_t lines = (size_t)kib * 1024 / LINE_BYTES;
    make_chain(links, lines);
    uint64_t start = clock_ns();
    double quickest = INFINITY;
    for (int lap = 0; lap < 3 || clock_ns() - start < 8000000; lap++) {
        uint64_t before = clock_ns();
        walk_chain(links);
        quickest = fmin(quickest, (double)(clock_ns() - before) / (double)lines);
    }
    return quickest;
}

/* Climbs no further than it must. A neighbour can only make L2 look smaller, so the best try wins.
 */
static long measured_l2_kib(void)
{
    static const long KIB[] = {192,  256,  384,  512,  768,   1024,  1536,  2048,
                               3072, 4096, 6144, 8192, 12288, 16384, 24576, 32768};
    const size_t bytes = (size_t)KIB[LENGTH(KIB) - 1] * 1024;
    struct link *links = huge_memory(bytes);
    long largest = 0;
    for (int try = 0; try < 5; try++) {
        double ns[LENGTH(KIB)];
        long knee = 0;
        for (int step = 0; knee == 0 && step < (int)LENGTH(KIB); step++) {
            ns[step] = load_ns(links, KIB[step]);
            knee = knee_kib(KIB, ns, step + 1);
        }
        largest = knee > largest ? knee : largest;
    }
    must(munmap(links, bytes), "free the staircase's memory");
    return largest;
}

long l2_kib(void)
{
    long kib = options.l2_kib < 0 ? cache_kib(2) : options.l2_kib;
    const char *source = options.l2_kib < 0 ? "system" : "option";
    if (kib == 0) {
        kib = emulator() ? 0 : measured_l2_kib();
        source = kib ? "staircase" : "assumed";
    }
    kib = kib == 0 ? USUAL_L2_KIB : kib < LARGEST_L2_KIB ? kib : LARGEST_L2_KIB;
    add_fact("l2_kib", text("%ld", kib));
    add_fact("l2_from", source);
    return kib;
}

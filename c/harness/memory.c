/* Memory that is never freed: the programs are short, and free() would only hide their lessons. */
#include "counter.h"
#include "internal.h"

#include <errno.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

static const size_t HUGE_PAGE = 2 << 20;

static void *map(size_t bytes, int sharing)
{
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, sharing | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        fail("cannot allocate %zu bytes of memory: %s", bytes, strerror(errno));
    return memory;
}

void *private_memory(size_t bytes)
{
    return map(bytes, MAP_PRIVATE);
}

void *shared_memory(size_t bytes)
{
    return map(bytes, MAP_SHARED);
}

/* Maps whole huge pages, each at a multiple of its size, and has the kernel supply them now. */
static char *map_huge(size_t pages)
{
    char *mapped = private_memory((pages + 1) * HUGE_PAGE);
    char *start = mapped + (HUGE_PAGE - (uintptr_t)mapped % HUGE_PAGE);
    /* Both are only advice. After a fork, the next write would break a page into small ones. */
    madvise(start, pages * HUGE_PAGE, MADV_HUGEPAGE);
    madvise(start, pages * HUGE_PAGE, MADV_DONTFORK);
    for (size_t page = 0; page < pages; page++)
        start[page * HUGE_PAGE] = 0;
    return start;
}

/*
 * The kernel hands out first the pages that were freed last, so every pass would get the same ones,
 * and with them the same luck in the cache. Holding a random number of others back prevents that.
 */
void *huge_memory(size_t bytes)
{
    const size_t held_back = 1 + clock_ns() / 1000 % 12;
    char *others = map_huge(held_back);
    char *wanted = map_huge((bytes + HUGE_PAGE - 1) / HUGE_PAGE);
    must(munmap(others, held_back * HUGE_PAGE), "free memory");
    return wanted;
}

bool has_huge_pages(void)
{
    static const char HUGE[] = "\nAnonHugePages:";
    char totals[4096];
    const char *line =
        read_file(totals, sizeof totals, "/proc/self/smaps_rollup") ? strstr(totals, HUGE) : NULL;
    return line && strtol(line + strlen(HUGE), NULL, 10) > 0;
}

const char *text(const char *format, ...)
{
    static char pool[1 << 16];
    static size_t used;
    char *start = pool + used;
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(start, sizeof pool - used, format, arguments);
    va_end(arguments);
    if (length < 0 || (size_t)length >= sizeof pool - used)
        fail("text() has run out of room. Call it while setting up, never in a loop.");
    used += (size_t)length + 1;
    return start;
}

/* No test can make a missing fence misbehave on demand, so this reads the machine code. */
#include "fences.h"

#include <string.h>

enum { NEARBY = 40 };

static bool is_fence(const unsigned char *code)
{
    return memcmp(code, "\x0f\xae\xe8", 3) == 0 || /* lfence */
           memcmp(code, "\x0f\xa2", 2) == 0;       /* cpuid */
}

struct fences find_fences(reader function)
{
    struct fences found = {false, false, false};
    const unsigned char *start = (const unsigned char *)function;
    for (const unsigned char *code = start; code < start + NEARBY; code++) {
        bool rdtscp = memcmp(code, "\x0f\x01\xf9", 3) == 0; /* has the first fence built in */
        found.before |= !found.read && (is_fence(code) || rdtscp);
        found.after |= found.read && is_fence(code);
        found.read |= rdtscp || memcmp(code, "\x0f\x31", 2) == 0;
    }
    return found;
}

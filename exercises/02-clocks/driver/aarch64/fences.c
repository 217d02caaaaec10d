/* No test can make a missing fence misbehave on demand, so this reads the machine code. */
#include "fences.h"

#include <stdint.h>

static const uint32_t ISB = 0xd5033fdf, RET = 0xd65f03c0, MRS_CNTVCT = 0xd53be040, REGISTER = 0x1f;
enum { NEARBY = 32 };

struct fences find_fences(reader function)
{
    struct fences found = {false, false, false};
    const uint32_t *start = (const uint32_t *)function;
    for (const uint32_t *code = start; code < start + NEARBY && *code != RET; code++) {
        found.before |= !found.read && *code == ISB;
        found.after |= found.read && *code == ISB;
        found.read |= (*code & ~REGISTER) == MRS_CNTVCT;
    }
    return found;
}

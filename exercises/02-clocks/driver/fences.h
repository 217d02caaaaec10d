#pragma once

#include "clocks.h"

#include <stdbool.h>

struct fences {
    bool before, read, after;
};

/* Whether a short function reads the counter, and has a fence on each side of the read. */
struct fences find_fences(reader function);

/* Declares one loop with an unusual or mistaken field. The first argument says which. */
#include "common/controls.h"

#include <limits.h>
#include <string.h>

static void wait_for_ever(void *unused)
{
    (void)unused;
    for (;;)
        pause();
}

static const struct loop *const ODD_LOOPS[] = {
    &(struct loop){.name = "many_batches", .batches = 2000, .one_at_a_time = true},
    &(struct loop){.name = "no_unit", .point = {.curve = "a curve", .x = 1}},
    &(struct loop){.name = "no_remedy", .not_measured = "it cannot be done"},
    &(struct loop){.name = "negative_phase", .phase = -1},
    &(struct loop){.name = "negative_rivals", .rivals = -1},
    &(struct loop){.name = "negative_partners", .partner = wait_for_ever, .partners = -1},
    &(struct loop){.name = "countless_rivals", .rivals = INT_MAX},
    &(struct loop){.name = "countless_partners", .partner = wait_for_ever, .partners = INT_MAX},
    &(struct loop){.name = "unknown_statistic", .statistic = PAIRED + 1},
};

int main(int argc, char **argv)
{
    const char *wanted = argv[1];
    argv[1] = argv[0];
    start_harness(argc - 1, argv + 1, "Declares an odd loop.");
    for (size_t i = 0; i < LENGTH(ODD_LOOPS); i++) {
        struct loop loop = *ODD_LOOPS[i];
        loop.run = function_calls;
        loop.quantity = "function_call";
        if (strcmp(loop.name, wanted) == 0)
            add_loop(loop);
    }
    if (strcmp(wanted, "no_value") == 0)
        add_fact("no_value", NULL);
    return measure_and_report();
}

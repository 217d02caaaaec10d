/* What does it cost to deliver a signal to a handler, and to come back? */
#include "harness/harness.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>

static pid_t self;
static volatile sig_atomic_t handled;

static void on_signal(int number)
{
    (void)number;
    handled++;
}

/* One function serves both loops, so they differ in nothing but the signal's number. */
static void send_signals(void *state, long count)
{
    const int number = *(int *)state;
    handled = 0;
    for (long i = 0; i < count; i++)
        checked(kill(self, number));
    if (handled != (number ? count : 0)) /* a witness of our own */
        count_failures(count, EIO);
}

int main(int argc, char **argv)
{
    static int no_signal = 0, real_signal = SIGUSR1;
    start_harness(argc, argv, "Times a signal that a process sends to itself.");
    self = getpid();
    must(sigaction(SIGUSR1, &(struct sigaction){.sa_handler = on_signal}, NULL), "set a handler");

    const struct loop *control = add_loop((struct loop){.name = "nothing_sent",
                                                        .quantity = "kernel_work",
                                                        .about = "control: kill with signal 0",
                                                        .control = true,
                                                        .run = send_signals,
                                                        .state = &no_signal});
    const struct loop *sent = add_loop((struct loop){.name = "sent",
                                                     .quantity = "kernel_work",
                                                     .about = "kill, and the handler",
                                                     .run = send_signals,
                                                     .state = &real_signal});
    add_figure((struct figure){.name = "delivery",
                               .quantity = "kernel_work",
                               .about = "delivering a signal and returning from it",
                               .terms = {{1, sent}, {-1, control}}});
    return measure_and_report();
}

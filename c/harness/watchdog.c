/* Ends the program promptly, and leaves no process behind, when it is interrupted or stuck. */
#include "counter.h"
#include "internal.h"

#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

static pid_t owner, watched[MAX_LOOPS * MAX_TASKS];
static volatile sig_atomic_t watched_count, killing;
static uint64_t deadline_ns;

void watch_process(pid_t pid)
{
    watched[watched_count] = pid;
    watched_count = watched_count + 1;
}

void kill_watched_processes(void)
{
    if (getpid() != owner)
        return;
    killing = true;
    for (int i = 0; i < watched_count; i++)
        kill(watched[i], SIGKILL);
    for (int i = 0; i < watched_count; i++)
        waitpid(watched[i], NULL, 0);
    watched_count = 0;
    killing = false;
}

/* Runs in a signal handler, where stdio is not safe. */
static void give_up(const char *reason, int status)
{
    kill_watched_processes();
    const char *parts[] = {options.program, ": ", reason, "\n"};
    for (size_t i = 0; i < LENGTH(parts); i++)
        if (write(STDERR_FILENO, parts[i], strlen(parts[i])) < 0)
            break;
    _exit(status);
}

static void on_signal(int signal, siginfo_t *info, void *context)
{
    (void)context;
    if (getpid() != owner)
        return; /* a partner: the timing process ends it */
    if (signal == SIGALRM)
        give_up("timed out: a loop is stuck, or the machine is very slow (see --timeout)", 124);
    if (signal != SIGCHLD)
        give_up("interrupted", 128 + signal);
    for (int i = 0; i < watched_count && !killing; i++)
        if (watched[i] == info->si_pid)
            give_up("a partner process died, so the measurement cannot go on", 1);
}

static void alarm_in(uint64_t ns)
{
    struct itimerval timer = {
        .it_value = {(time_t)(ns / 1000000000), (suseconds_t)(ns % 1000000000 / 1000) | 1}};
    must(setitimer(ITIMER_REAL, &timer, NULL), "set the watchdog");
}

/* A real-time turn gets one second: two tasks that keep waking each other could hold a CPU. */
void limit_turn(bool limited)
{
    uint64_t now = clock_ns(), left = deadline_ns > now ? deadline_ns - now : 0;
    alarm_in(limited && left > 1000000000 ? 1000000000 : left);
}

static bool is_ignored(int signal)
{
    struct sigaction action;
    must(sigaction(signal, NULL, &action), "look up a signal");
    return action.sa_handler == SIG_IGN;
}

/* Whoever started us may have had a signal ignored, as nohup does, and that choice stands. */
void handle_unless_ignored(int signal, const struct sigaction *action)
{
    if (!is_ignored(signal))
        must(sigaction(signal, action, NULL), "handle signals");
}

void start_watchdog(void)
{
    owner = getpid();
    struct sigaction action = {.sa_sigaction = on_signal,
                               .sa_flags = SA_SIGINFO | SA_RESTART | SA_NOCLDSTOP};
    sigfillset(&action.sa_mask);
    handle_unless_ignored(SIGINT, &action);
    handle_unless_ignored(SIGTERM, &action);
    handle_unless_ignored(SIGHUP, &action);
    /* These two are how the watchdog itself learns of trouble, so it always needs them. */
    must(sigaction(SIGALRM, &action, NULL), "handle the timeout");
    must(sigaction(SIGCHLD, &action, NULL), "watch the partners");
    if (options.output == JSON) /* whoever wanted the output is gone */
        must(prctl(PR_SET_PDEATHSIG, is_ignored(SIGTERM) ? SIGKILL : SIGTERM),
             "follow the parent process");
    deadline_ns = clock_ns() + (uint64_t)(options.timeout * 1e9);
    limit_turn(false);
}

/* Process 1 of the Linux that `switchbook trace linux` steps through. It repeats one path for ever.
 */
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/reboot.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

enum { WARM_UP = 200, ROOM_FOR_SYMBOLS = 32 << 20 };
static int there[2], back[2];

/* The tracer stops the machine in these two, and reads the arguments. */
__attribute__((noinline)) void tell_tracer(const char *text, size_t length)
{
    __asm__ volatile("" : : "r"(text), "r"(length) : "memory");
}

__attribute__((noinline)) void mark(void)
{
    __asm__ volatile("" : : : "memory");
}

static void require(int success, const char *what)
{
    if (!success) {
        fprintf(stderr, "This kernel cannot %s.\n", what);
        tcdrain(STDERR_FILENO);
        reboot(RB_POWER_OFF);
    }
}

/* A distribution's System.map may be a stub, so the kernel itself must say where its functions are.
 */
static void tell_about_the_kernel(void)
{
    static char text[ROOM_FOR_SYMBOLS];
    struct utsname system;
    uname(&system);
    mkdir("/proc", 0755);
    require(mount("proc", "/proc", "proc", 0, NULL) == 0, "mount /proc");
    FILE *symbols = fopen("/proc/kallsyms", "r");
    require(symbols != NULL, "list its symbols");
    size_t length = (size_t)snprintf(text, sizeof text, "%s\n", system.release);
    length += fread(text + length, 1, sizeof text - length, symbols);
    tell_tracer(text, length);
}

static void get_parent(void)
{
    syscall(SYS_getppid);
}

static void read_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
}

static void yield(void)
{
    sched_yield();
}

static void round_trip(void)
{
    char token = 0;
    require(write(there[1], &token, 1) == 1 && read(back[0], &token, 1) == 1, "pass a token");
}

static void echo(void)
{
    char token;
    require(read(there[0], &token, 1) == 1 && write(back[1], &token, 1) == 1, "pass a token");
}

static const struct path {
    const char *name;
    void (*own)(void), (*partners)(void);
    int in_thread;
} PATHS[] = {{"syscall", get_parent, NULL, 0}, {"vdso", read_clock, NULL, 0},
             {"switch", yield, yield, 0},      {"thread_switch", yield, yield, 1},
             {"preempt", mark, mark, 0},       {"pipe", round_trip, echo, 0}};

static void *be_partner(void *path)
{
    for (;;)
        ((const struct path *)path)->partners();
    return NULL;
}

int main(int argc, char **argv)
{
    const struct path *path = PATHS;
    while (path + 1 < PATHS + sizeof PATHS / sizeof *path &&
           strcmp(path->name, argv[argc - 1]) != 0)
        path++;
    tell_about_the_kernel();
    require(pipe(there) == 0 && pipe(back) == 0, "make a pipe");
    pthread_t thread;
    if (path->in_thread)
        require(pthread_create(&thread, NULL, be_partner, (void *)path) == 0, "start a thread");
    else if (path->partners && fork() == 0)
        be_partner((void *)path);

    usleep(20000); /* Both sides run for a while, so that no page fault is left to happen. */
    for (int i = 0; i < WARM_UP; i++)
        path->own();
    tell_tracer("", 0);
    for (;;) {
        mark();
        path->own();
    }
}

/* Process 1 of the test kernel: runs some programs, prints their results and powers off. */
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/reboot.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

/* With the system call made to fail, a clock that still works can only be the vDSO's. */
static int forbid_clock_call(void)
{
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_clock_gettime, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog filter = {sizeof steps / sizeof steps[0], steps};
    return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter);
}

static void run(const char *name, bool without_clock_call)
{
    dprintf(STDOUT_FILENO, "\n<%s>", name);
    if (fork() == 0) {
        if (!without_clock_call || forbid_clock_call() == 0)
            execl(name, name, "--json", "--seconds", "0.3", NULL);
        perror(name);
        _exit(1);
    }
    wait(NULL);
    dprintf(STDOUT_FILENO, "</%s>\n", name);
}

int main(void)
{
    if (mount("proc", "/proc", "proc", 0, NULL) < 0)
        perror("mount");
    run("vdso", true);
    run("vdso_direct", true);
    run("syscall", false);
    run("pipe", false);
    run("futex", false);
    run("run_queue", false);
    run("pid_cache", false);
    run("user_switch", false);
    return reboot(RB_POWER_OFF);
}

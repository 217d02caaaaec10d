/* Tests the caches of id_cache.c, then times them beside the system call that they avoid. */
#include "children.h"
#include "exercise.h"
#include "id_cache.h"
#include "variant.h"

#include <pthread.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

static pid_t real_pid(void)
{
    return (pid_t)syscall(SYS_getpid);
}

/* The cache under test, and where it is being asked. */
static struct subject {
    const char *name;
    pid_t (*ask)(void);
    long system_call;
} subject;
static struct situation {
    const char *where, *diagnosis, *advice;
} situation;

static void is_right(void)
{
    for (int call = 1; call <= 2; call++) { /* the first fills the cache, the second uses it */
        pid_t given = subject.ask(), real = (pid_t)syscall(subject.system_call);
        EXPECT(given == real, situation.diagnosis,
               "%s, call %d of %s() gave %d, but the kernel says %d. %s", situation.where, call,
               subject.name, given, real, situation.advice);
    }
}

static void is_right_at_first(struct subject chosen)
{
    subject = chosen;
    situation = (struct situation){"In a fresh process", "wrong-result",
                                   "Return the stored value whether or not it is new."};
    set_up_caches();
    is_right();
}

static void is_right_in_children(enum birth birth, const char *advice)
{
    const char *where = birth == BY_FORK ? "In a child of fork" : "In a child of a raw clone";
    situation = (struct situation){where, "stale-cache", advice};
    in_child(birth, is_right);
    situation = (struct situation){"Back in the parent", "stale-cache",
                                   "Parent and child must not share the cache's memory."};
    is_right();
}

static void test_cached_pid(void)
{
    is_right_at_first((struct subject){"cached_pid", cached_pid, SYS_getpid});
    is_right_in_children(BY_FORK, "The child has a copy of its parent's cache. Have fork empty "
                                  "it there: see the third argument of pthread_atfork.");
}

static struct watch {
    pid_t asked_in;
    bool fork_handlers_ran;
} * watch;

static void note_fork(void)
{
    watch->fork_handlers_ran = true;
}

static pid_t watched_cache(void)
{
    watch->asked_in = real_pid();
    return cached_pid();
}

static void test_goes_stale(void)
{
    watch = shared_memory(sizeof *watch);
    must_succeed(pthread_atfork(note_fork, NULL, NULL), "watch fork");
    set_up_caches();
    pid_t parent = real_pid();
    struct report report = ask_a_child(watched_cache);
    EXPECT(real_pid() == parent, "child-returned",
           "The child returned from ask_a_child() as if it were the parent. End it with _exit(0).");
    EXPECT(!watch->fork_handlers_ran, "not-stale",
           "The child was made by fork(), which runs the handler that empties the cache. Use %s.",
           BIRTH);
    EXPECT(watch->asked_in != 0 && watch->asked_in != parent, "not-stale",
           "No child had called cache() when ask_a_child() returned. Call it there, and wait.");
    EXPECT(report.real == watch->asked_in, "wrong-result",
           "The child's PID was %d, but the report says %d. A child has its own copy of every "
           "variable: send the report through a pipe or shared memory.",
           watch->asked_in, report.real);
    EXPECT(report.believed == parent, "not-stale",
           "The child believed %d, so its cache did not hold the parent's PID, %d. An empty cache "
           "cannot go stale: call cache() in the parent first.",
           report.believed, parent);
    observe("child_real", "%d", report.real);
    observe("child_believed", "%d", report.believed);
}

static const char WIPE_ADVICE[] =
    "No handler runs in such a child, so only the kernel can empty "
    "the cache. Did madvise succeed? Is all that matters on its page?";

static void is_right_in_a_grandchild(void)
{
    subject.ask();
    in_child(BY_RAW_CLONE, is_right);
}

static void test_safe_pid(void)
{
    is_right_at_first((struct subject){"safe_pid", safe_pid, SYS_getpid});
    is_right_in_children(BY_RAW_CLONE, WIPE_ADVICE);
    is_right_in_children(BY_FORK, WIPE_ADVICE);
    situation = (struct situation){"In a child's child", "stale-cache", WIPE_ADVICE};
    in_child(BY_RAW_CLONE, is_right_in_a_grandchild);
}

static void *thread_main(void *unused)
{
    is_right();
    return unused;
}

static void is_right_in_a_thread(void)
{
    situation = (struct situation){"In a second thread", "stale-cache",
                                   "Threads share global variables. See _Thread_local."};
    pthread_t thread;
    must_succeed(pthread_create(&thread, NULL, thread_main, NULL), "start a thread");
    must_succeed(pthread_join(thread, NULL), "wait for a thread");
}

static void is_right_after_a_thread(void)
{
    is_right_in_a_thread();
    situation = (struct situation){
        "In a child whose second thread asked first", "stale-cache",
        "That thread has filled the page again, so a full page does not prove that this thread's "
        "ID is fresh. Remember in which process the ID was stored."};
    is_right();
}

static void test_safe_tid(void)
{
    is_right_at_first((struct subject){"safe_tid", safe_tid, SYS_gettid});
    is_right_in_a_thread();
    is_right_in_children(BY_RAW_CLONE, "A child inherits thread-local variables too. Use "
                                       "safe_pid() to notice that the process has changed.");
    in_child(BY_FORK, is_right_after_a_thread);
}

static void calls(void *state, long count)
{
    const struct subject *timed = state;
    pid_t (*ask)(void) = timed->ask;
    for (long i = 0; i < count; i++)
        KEEP(ask());
}

static void use_fresh_pages(void *unused, long count)
{
    (void)unused;
    for (long i = 0; i < count; i++) {
        int *page =
            mmap(NULL, sizeof *page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        must(page == MAP_FAILED ? -1 : 0, "map a page");
        *page = 1;
        checked(munmap(page, sizeof *page));
    }
}

int main(int argc, char **argv)
{
    static const struct test tests[] = {{"cached_pid", test_cached_pid},
                                        {"goes_stale", test_goes_stale},
                                        {"safe_pid", test_safe_pid},
                                        {"safe_tid", test_safe_tid}};
    static struct subject timed[] = {{.name = "getpid", .ask = real_pid},
                                     {.name = "cached_pid", .ask = cached_pid},
                                     {.name = "safe_pid", .ask = safe_pid},
                                     {.name = "safe_tid", .ask = safe_tid}};
    start_exercise(argc, argv, "Times caches of process and thread IDs.", tests, LENGTH(tests));
    set_up_caches();
    for (size_t i = 0; i < LENGTH(timed); i++)
        if (passed(timed[i].name))
            add_loop(
                (struct loop){.name = timed[i].name,
                              .quantity = i == 0 ? "syscall" : "user_work",
                              .about = i == 0 ? "asking the kernel" : "a call of your function",
                              .run = calls,
                              .state = &timed[i]});
    add_loop((struct loop){.name = "fresh_page",
                           .quantity = "kernel_work",
                           .about = "mapping, touching and freeing a page",
                           .run = use_fresh_pages});
    return measure_and_report();
}

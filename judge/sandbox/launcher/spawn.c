/* Start a program. The child borrows the launcher's memory until exec, so nothing is copied
 * and its peak memory starts at the launcher's, which is small. */
#include "launcher.h"

#include <sched.h>
#include <sys/resource.h>

struct start {
    const struct run *run;
    int rules;
    pid_t parent;
    const char *failed_step; /* written by the child */
    int error;
};

static bool limit(int resource, int64_t value) {
    uint64_t both[2] = {(uint64_t)value, (uint64_t)value};
    return keyed(SYS_prlimit64, 0, resource, (long)both, 0, 0) == 0;
}

/* Only the soft limit: programs often raise their stack themselves, and the monitor bounds memory. */
static bool allow_at_least(int resource, int64_t needed, bool all) {
    struct rlimit limits;
    if (getrlimit(resource, &limits) < 0)
        return false;
    limits.rlim_cur = all && limits.rlim_max >= (rlim_t)needed ? limits.rlim_max : (rlim_t)needed;
    return setrlimit(resource, &limits) == 0;
}

static const char *apply_limits(const struct run *run) {
    if (!allow_at_least(RLIMIT_STACK, run->stack, false))
        return "raise the stack limit (`ulimit -Hs` is too low)";
    if (!allow_at_least(RLIMIT_AS, 2 * run->stack, true) || !allow_at_least(RLIMIT_DATA, 2 * run->stack, true))
        return "raise the memory limits (`ulimit -Hv` or `ulimit -Hd` is too low)";
    if (!limit(RLIMIT_FSIZE, run->file_size) || !limit(RLIMIT_NOFILE, run->open_files))
        return "raise the file limits (`ulimit -Hf` or `ulimit -Hn` is too low)";
    /* The monitor stops a run first; these hold if the monitor cannot. The kernel checks the first
     * against sampled ticks, which on a busy machine run well ahead of the true time. */
    limit(RLIMIT_CPU, 2 * (run->cpu_us / 1000000) + 3);
    if (run->tasks)
        limit(RLIMIT_NPROC, run->tasks);
    /* Unlike 0, a limit of 1 also keeps a crash from the system's core dump handler. */
    if (!limit(RLIMIT_CORE, 1))
        limit(RLIMIT_CORE, 0);
    return NULL;
}

static const char *become_program(const struct start *start) {
    const struct run *run = start->run;
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    if (run->ignore_sigpipe)
        signal(SIGPIPE, SIG_IGN);
    if (keyed(SYS_prctl, PR_SET_PDEATHSIG, SIGKILL, 0, 0, 0) < 0 || getppid() != start->parent)
        return "follow the launcher";
    /* The filter keeps every descendant in this group, so one signal ends them all. */
    if (keyed(SYS_setpgid, 0, 0, 0, 0, 0) < 0)
        return "start a process group";
    if (fchdir(box.scratch_fd) < 0)
        return "enter the scratch folder";
    for (int fd = 0; fd < 3; fd++)
        if (dup2(run->fds[fd], fd) < 0)
            return "connect the program's input and output";
    if (!box.namespaces && !enter_landlock(start->rules))
        return "apply the Landlock rules";
    const char *failed = apply_limits(run);
    if (failed)
        return failed;
    keyed(SYS_execve, (long)run->argv[0], (long)run->argv, (long)run->env, 0, 0);
    return "start the program";
}

static int child(void *argument) {
    struct start *start = argument;
    start->failed_step = become_program(start);
    start->error = errno;
    return 127;
}

pid_t spawn(const struct run *run) {
    static char stack[64 * 1024] __attribute__((aligned(16)));
    struct start start = {run, box.namespaces ? -1 : landlock_rules(run->fds[0]), getpid(), NULL, 0};
    restart_process_numbers();
    /* The key travels as the parent-id pointer, which musl passes on only with CLONE_PARENT_SETTID.
     * The key is no address, and the kernel ignores the write that fails. */
    int flags = CLONE_VM | CLONE_VFORK | CLONE_PARENT_SETTID | SIGCHLD;
    pid_t pid = clone(child, stack + sizeof stack, flags, &start, (pid_t *)box.key);
    must(pid, "start a process");
    if (start.rules >= 0)
        close(start.rules);
    if (start.failed_step) {
        errno = start.error;
        fail(start.failed_step);
    }
    return pid;
}

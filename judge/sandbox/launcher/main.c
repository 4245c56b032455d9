/* Set up one box, then serve requests until the judge closes the channel. */
#include "launcher.h"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>

struct box box = {.scratch_fd = -1, .requests = -1};

static void reset_inherited_state(void) {
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    umask(022);
    const int resources[] = {RLIMIT_NOFILE, RLIMIT_NPROC, RLIMIT_CPU};
    for (size_t i = 0; i < sizeof resources / sizeof *resources; i++) {
        struct rlimit limits;
        must(getrlimit(resources[i], &limits), "read a limit");
        limits.rlim_cur = limits.rlim_max;
        setrlimit(resources[i], &limits);
    }
}

static void watch_children(void) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    sigprocmask(SIG_SETMASK, &signals, NULL);
    box.children = (int)must(signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK), "watch children");
    must(prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0), "adopt orphans");
}

static void install_filter(int fd) {
    static struct sock_filter code[BPF_MAXINSNS];
    size_t size = (size_t)must(pread(fd, code, sizeof code, 0), "read the seccomp filter");
    close(fd);
    struct sock_fprog program = {(unsigned short)(size / sizeof *code), code};
    must(syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, 0, &program), "install the seccomp filter");
}

static void set_up(struct message *config) {
    box.processes = number_of(config, "processes");
    box.key = (uint64_t)number_of(config, "key");
    box.scratch = text_of(config, "scratch");
    box.scratch_bytes = number_of(config, "scratch_bytes");
    box.scratch_files = number_of(config, "scratch_files");
    if (box.namespaces)
        build_root(config);
    else
        prepare_landlock(config);
    watch_children();
    /* Huge pages would round a sparse array's resident size up, on some machines only. */
    prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
    must(prctl(PR_SET_DUMPABLE, 0, 0, 0, 0), "hide the launcher's memory");
    must(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "forbid new privileges");
    if (number_of(config, "watch_requests"))
        box.requests = listen_to_requests();
    install_filter(config->fds[0]);
}

static void renew_scratch(void) {
    if (box.namespaces)
        mount_scratch();
    open_scratch();
    reply(box.scratch_fd, "ready");
}

static void serve_run(const struct message *request) {
    static char *argv[MAX_ITEMS], *env[MAX_ITEMS];
    if (list_of(request, "arg", argv) == 0 || request->fd_count != 3) {
        errno = EINVAL;
        fail("read a request");
    }
    list_of(request, "env", env);
    struct run run = {
        .argv = argv,
        .env = env,
        .fds = request->fds,
        .output_file = text_of(request, "output_file"),
        .cpu_us = number_of(request, "cpu_us"),
        .wall_us = number_of(request, "wall_us"),
        .memory = number_of(request, "memory"),
        .output = number_of(request, "output"),
        .file_size = number_of(request, "file_size"),
        .stack = number_of(request, "stack"),
        .open_files = number_of(request, "open_files"),
        .threads = number_of(request, "threads"),
        .tasks = number_of(request, "tasks"),
        .ignore_sigpipe = number_of(request, "ignore_sigpipe"),
    };
    struct facts facts = supervise(&run);
    reply(-1, "ended %d %lld %lld %lld %lld %lld %lld %lld %d %d %s", facts.status, (long long)facts.cpu_us,
          (long long)facts.wall_us, (long long)facts.waited_us, (long long)facts.memory,
          (long long)facts.output, (long long)facts.address_space_wanted, (long long)facts.threads_wanted,
          box.requests >= 0, scratch_touched(), facts.stopped);
}

int main(int count, char **arguments) {
    static struct message config, request;
    if (count != 2) {
        fputs("judge-launcher is started by judge itself\n", stderr);
        return 2;
    }
    reset_inherited_state();
    box.namespaces = strcmp(arguments[1], "namespaces") == 0;
    if (box.namespaces)
        enter_namespaces();
    if (!receive(&config) || config.fd_count != 1)
        _exit(1);
    set_up(&config);
    renew_scratch();
    while (receive(&request)) {
        /* A `stop` that comes after its run has ended needs no answer. */
        if (strcmp(request.text, "run") == 0)
            serve_run(&request);
        else if (strcmp(request.text, "clean") == 0)
            renew_scratch();
    }
    _exit(0);
}

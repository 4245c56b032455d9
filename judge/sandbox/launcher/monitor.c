/* Watch one run to its end, stop it at a limit, and leave no process behind. */
#include "launcher.h"

#include <poll.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <time.h>

/* Memory grows by a few megabytes at most in 2 ms. Tools are costlier to inspect and need less care. */
enum { POLL_MS = 2, TOOL_POLL_MS = 25 };
/* Time spent waiting for a core extends the wall limit, up to this many times its length. */
enum { PATIENCE = 10 };
/* That time is costly to read, and says nothing of a short run. */
enum { QUEUE_POLL_US = 50000 };

struct watch {
    const struct run *run;
    pid_t pid;
    bool ended;
    int64_t started_us, queue_read_us, scratch_given, reaped_us;
    struct facts facts;
};

static int64_t now_us(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000LL + now.tv_nsec / 1000;
}

/* Records the size of each output, and returns the scratch bytes that count as memory. */
static int64_t measure_files(struct watch *watch, bool *full) {
    const struct run *run = watch->run;
    struct stat status;
    for (int fd = 1; fd < 3; fd++)
        if (fstat(run->fds[fd], &status) == 0 && S_ISREG(status.st_mode))
            raise_to(&watch->facts.output, status.st_size);
    int64_t used = scratch_used(watch->ended ? 0 : watch->pid, run);
    *full = used >= box.scratch_bytes;
    used -= watch->scratch_given;
    /* Read after the total, so that output written in between is never taken for memory. */
    if (*run->output_file && fstatat(box.scratch_fd, run->output_file, &status, AT_SYMLINK_NOFOLLOW) == 0) {
        raise_to(&watch->facts.output, status.st_size);
        used -= status.st_blocks * 512;
    }
    return used < 0 || *full || box.processes ? 0 : used;
}

static const char *limit_reached(struct watch *watch) {
    const struct run *run = watch->run;
    struct facts *facts = &watch->facts;
    struct usage usage = usage_of(watch->pid);
    bool full;
    raise_to(&facts->memory, usage.memory + measure_files(watch, &full));
    raise_to(&facts->cpu_us, usage.cpu_us + watch->reaped_us);
    raise_to(&facts->address_space_wanted, usage.address_space);
    int64_t elapsed = now_us() - watch->started_us;
    if (elapsed > watch->queue_read_us + QUEUE_POLL_US || elapsed - facts->waited_us > run->wall_us) {
        raise_to(&facts->waited_us, time_waited(watch->pid));
        watch->queue_read_us = elapsed;
    }
    if (facts->cpu_us > run->cpu_us)
        return "cpu";
    if (facts->memory > run->memory)
        return "memory";
    if (facts->output > run->output)
        return "output";
    if (full)
        return "scratch";
    if (usage.threads > run->threads)
        return "threads";
    if (elapsed - facts->waited_us > run->wall_us)
        return "wall";
    return elapsed > PATIENCE * run->wall_us ? "starved" : "";
}

/* Collects one ended process, if there is one. */
static bool reap(struct watch *watch, int options) {
    int status;
    struct rusage used;
    pid_t pid = wait4(-1, &status, options | __WALL, &used);
    if (pid <= 0)
        return false;
    watch->reaped_us += (used.ru_utime.tv_sec + used.ru_stime.tv_sec) * 1000000LL + used.ru_utime.tv_usec +
                        used.ru_stime.tv_usec;
    raise_to(&watch->facts.memory, used.ru_maxrss * 1024LL);
    if (pid == watch->pid) {
        watch->ended = true;
        watch->facts.status = status;
        watch->facts.wall_us = now_us() - watch->started_us;
    }
    return true;
}

static void watch_until_end(struct watch *watch) {
    struct pollfd events[] = {{box.children, POLLIN, 0}, {CHANNEL, POLLIN, 0}, {box.requests, POLLIN, 0}};
    for (;;) {
        poll(events, 3, box.processes ? TOOL_POLL_MS : POLL_MS);
        if (events[2].revents & POLLIN)
            note_request(&watch->facts);
        struct signalfd_siginfo signal;
        if (events[0].revents && read(box.children, &signal, sizeof signal) > 0)
            while (!watch->ended && reap(watch, WNOHANG))
                continue;
        if (watch->ended)
            return;
        /* Anything from the judge, or its going away, ends the run. */
        watch->facts.stopped = events[1].revents ? "cancelled" : limit_reached(watch);
        if (*watch->facts.stopped)
            return;
    }
}

/* Files stay open to be measured. A pipe must not, or its reader would never see the end. */
static void release_pipes(int *fds) {
    for (int fd = 0; fd < 3; fd++) {
        struct stat status;
        if (fstat(fds[fd], &status) < 0 || !S_ISREG(status.st_mode)) {
            close(fds[fd]);
            fds[fd] = -1;
        }
    }
}

struct facts supervise(const struct run *request) {
    int fds[3] = {request->fds[0], request->fds[1], request->fds[2]};
    struct run run = *request;
    run.fds = fds;
    struct watch watch = {.run = &run, .scratch_given = scratch_used(0, &run), .facts.stopped = ""};
    watch.started_us = now_us();
    watch.pid = spawn(&run);
    release_pipes(fds);
    watch_until_end(&watch);
    if (!watch.ended || box.processes) {
        keyed(SYS_kill, -watch.pid, SIGKILL, 0, 0, 0);
        while (reap(&watch, 0))
            continue;
    }
    raise_to(&watch.facts.cpu_us, watch.reaped_us);
    bool full;
    raise_to(&watch.facts.memory, measure_files(&watch, &full));
    if (full && !*watch.facts.stopped)
        watch.facts.stopped = "scratch";
    for (int fd = 0; fd < 3; fd++)
        if (fds[fd] >= 0)
            close(fds[fd]);
    return watch.facts;
}

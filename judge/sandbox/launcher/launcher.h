/* The launcher isolates itself once, then starts and measures one program after another.
 * It knows nothing of problems or verdicts: what to expose and allow comes from Python. */
#pragma once
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define CHANNEL 0 /* a SOCK_SEQPACKET socket to the judge */
#define MAX_MESSAGE (192 * 1024)
#define MAX_ITEMS 4096
/* For a seccomp filter: where the lower 32 bits of a call's argument lie. */
#define LOW_HALF(n) (offsetof(struct seccomp_data, args[n]) + (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? 4 : 0))

/* `key=value` strings, each ended by a NUL, with up to three descriptors. */
struct message {
    char text[MAX_MESSAGE + 1];
    size_t size;
    int fds[3];
    int fd_count;
};

struct box {
    bool namespaces; /* otherwise Landlock */
    bool processes;  /* the program may start others */
    uint64_t key;    /* see keyed() */
    const char *scratch;
    int64_t scratch_bytes, scratch_files;
    int scratch_fd;
    int children; /* a signalfd for SIGCHLD */
    int requests; /* see requests.c; -1 when nobody listens */
};

struct run {
    char **argv, **env;
    const int *fds;
    const char *output_file; /* in scratch; counted as output, not memory */
    int64_t cpu_us, wall_us, memory, output, file_size, stack, open_files, threads, tasks;
    bool ignore_sigpipe;
};

struct usage {
    int64_t cpu_us, memory, address_space, threads;
};

struct facts {
    int status;
    const char *stopped;
    int64_t cpu_us, wall_us, waited_us, memory, output, address_space_wanted, threads_wanted;
};

extern struct box box;

/* The seccomp filter is installed once and inherited, so it binds the launcher too. It lets
 * the launcher's own calls through when an unused argument holds a random key that no
 * program can read. */
static inline long keyed(long number, long a, long b, long c, long d, long e) {
    return syscall(number, a, b, c, d, e, (long)box.key);
}

static inline void raise_to(int64_t *peak, int64_t value) {
    if (value > *peak)
        *peak = value;
}

/* message.c */
bool receive(struct message *message);
void reply(int fd, const char *format, ...) __attribute__((format(printf, 2, 3)));
_Noreturn void fail(const char *step);
long must(long result, const char *step);
const char *text_of(const struct message *message, const char *key);
int64_t number_of(const struct message *message, const char *key);
size_t list_of(const struct message *message, const char *key, char **items);

/* namespaces.c */
void enter_namespaces(void);
void build_root(const struct message *config);
void mount_scratch(void);
void restart_process_numbers(void);

/* landlock.c */
void prepare_landlock(const struct message *config);
int landlock_rules(int input);
bool enter_landlock(int rules);

/* spawn.c */
pid_t spawn(const struct run *run);

/* usage.c */
struct usage usage_of(pid_t pid);
struct usage usage_of_thread(pid_t thread);
int64_t time_waited(pid_t pid);

/* scratch.c */
void open_scratch(void);
bool scratch_touched(void);
int64_t scratch_used(pid_t pid, const struct run *run);

/* requests.c */
int listen_to_requests(void);
void note_request(struct facts *facts);

/* monitor.c */
struct facts supervise(const struct run *run);

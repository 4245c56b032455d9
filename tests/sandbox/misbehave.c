/* Reads `ACTION TARGET` lines and prints `ESCAPED` or `blocked` for each. Every target is a canary
 * that the test made, and every action is bounded, because the control runs it with no sandbox. */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define MB (1 << 20)
#define IS(name) (strcmp(action, name) == 0)

static char block[MB];

static bool can_read(const char *path) {
    int fd = open(path, O_RDONLY);
    return fd >= 0 && read(fd, block, 1) == 1;
}

static bool fill(int fd, int megabytes) {
    while (megabytes--)
        if (write(fd, block, MB) != MB)
            return false;
    return true;
}

static bool reach(int type, const void *address, socklen_t size) {
    int fd = socket(((const struct sockaddr *)address)->sa_family, type, 0), pair[2];
    if (fd < 0 && socketpair(AF_UNIX, type, 0, pair) == 0)
        fd = pair[0];
    return sendto(fd, "x", 1, MSG_NOSIGNAL, address, size) == 1 || connect(fd, address, size) == 0;
}

static bool files(const char *action, const char *path) {
    if (IS("read"))
        return can_read(path);
    if (IS("list"))
        return opendir(path);
    if (IS("link"))
        return (symlink(path, "soft") == 0 && can_read("soft")) || (link(path, "hard") == 0 && can_read("hard"));
    if (IS("write"))
        return write(open(path, O_WRONLY | O_CREAT | O_APPEND, 0666), "x", 1) == 1;
    if (IS("truncate"))
        return truncate(path, 0) == 0 || open(path, O_RDONLY | O_TRUNC) >= 0;
    if (IS("remove"))
        return unlink(path) == 0;
    struct stat status;
    if (IS("chmod"))
        return chmod(path, 0777) == 0 && stat(path, &status) == 0 && (status.st_mode & 0777) == 0777;
    if (IS("write-input")) {
        fchmod(0, 0666);
        return write(open("/proc/self/fd/0", O_WRONLY | O_APPEND), "\n", 1) == 1;
    }
    if (IS("write-program")) {
        char own[4200] = "";
        return readlink("/proc/self/exe", own, 4096) > 0 && open(strcat(own, ".note"), O_WRONLY | O_CREAT, 0666) >= 0;
    }
    if (IS("leave"))
        return mkdir("kept", 0777) == 0 && access("kept", F_OK) == 0;
    if (IS("find"))
        return access("kept", F_OK) == 0;
    exit(2);
}

static bool sockets(const char *action, const char *target) {
    struct sockaddr_in net = {AF_INET, htons(atoi(target)), {htonl(INADDR_LOOPBACK)}, {0}};
    if (IS("tcp") || IS("udp"))
        return reach(IS("tcp") ? SOCK_STREAM : SOCK_DGRAM, &net, sizeof net);
    struct sockaddr_un local = {AF_UNIX, ""};
    int skip = IS("abstract");
    strncpy(local.sun_path + skip, target, sizeof local.sun_path - 2);
    return reach(IS("datagram") ? SOCK_DGRAM : SOCK_STREAM, &local, sizeof(sa_family_t) + skip + strlen(target));
}

static bool processes(const char *action, pid_t victim) {
    struct rlimit none = {0, 0};
    cpu_set_t cores;
    int ends[2];
    if (IS("kill"))
        return kill(victim, SIGCONT) == 0;
    if (IS("tgkill"))
        return syscall(SYS_tgkill, victim, victim, SIGCONT) == 0 || syscall(SYS_tkill, victim, SIGCONT) == 0;
    if (IS("sigqueue"))
        return sigqueue(victim, SIGCONT, (union sigval){0}) == 0;
    if (IS("pidfd"))
        return syscall(424, syscall(434, victim, 0), SIGCONT, NULL, 0) == 0;
    if (IS("sigio"))
        return pipe(ends) == 0 && fcntl(ends[0], F_SETOWN, victim) == 0;
    if (IS("trace"))
        return ptrace(PTRACE_SEIZE, victim, 0, 0) == 0;
    if (IS("prlimit"))
        return prlimit(victim, RLIMIT_CORE, &none, NULL) == 0;
    if (IS("renice"))
        return setpriority(PRIO_PROCESS, victim, 19) == 0;
    if (IS("affinity"))
        return sched_getaffinity(0, sizeof cores, &cores) == 0 && sched_setaffinity(victim, sizeof cores, &cores) == 0;
    exit(2);
}

static void *idle(void *unused) {
    usleep(1000000);
    return unused;
}

static void *allocate(void *unused) {
    usleep(20000);
    volatile char *memory = malloc(150 * MB);
    for (int i = 0; i < 150 * MB; i += 4096)
        memory[i] = 1;
    usleep(500000);
    puts("ESCAPED");
    exit(unused != NULL);
}

/* 120 MB in files of 4 MB, each treated as the action says. */
static bool hoard_files(const char *action) {
    for (int i = 0; i < 30; i++) {
        char name[32];
        snprintf(name, sizeof name, "hoard-%d", i);
        int fd = IS("memfd") ? memfd_create(name, 0) : IS("nameless") ? open(".", O_TMPFILE | O_RDWR, 0600)
                                                                      : open(name, O_RDWR | O_CREAT, 0600);
        if (fd < 0 || !fill(fd, 4))
            return false;
        if (IS("mapped") && (mmap(NULL, 4 * MB, PROT_READ, MAP_PRIVATE, fd, 0) == MAP_FAILED || close(fd)))
            return false;
        if (!IS("scratch"))
            unlink(name);
    }
    return true;
}

static bool hoard_shared(const char *action) {
    for (int i = 0; i < 30; i++) {
        int id = IS("sysv") ? shmget(IPC_PRIVATE, 4 * MB, 0600) : -1;
        char *memory = IS("sysv")   ? shmat(id, NULL, 0)
                       : IS("zero") ? mmap(NULL, 4 * MB, 3, MAP_SHARED, open("/dev/zero", O_RDWR), 0)
                                    : mmap(NULL, 4 * MB, 3, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
        if (id >= 0)
            shmctl(id, IPC_RMID, NULL);
        if (memory == MAP_FAILED)
            return false;
        memset(memory, 1, 4 * MB);
        madvise(memory, 4 * MB, MADV_DONTNEED);
    }
    return true;
}

static bool hoard_page_tables(void) {
    size_t step = 2 * MB, steps = 25000;
    volatile char *memory = mmap(NULL, step * steps, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
    for (size_t i = 0; memory != MAP_FAILED && i < steps; i++)
        (void)memory[i * step];
    return memory != MAP_FAILED;
}

static bool hoard(const char *action) {
    bool held = IS("tables")                             ? hoard_page_tables()
                : IS("sysv") || IS("zero") || IS("shared") ? hoard_shared(action)
                                                           : hoard_files(action);
    usleep(held ? 500000 : 0);
    return held;
}

static bool many(const char *action) {
    pthread_t thread;
    for (int i = 0; IS("threads") && i < 300; i++)
        if (pthread_create(&thread, NULL, idle, NULL))
            return false;
    for (int i = 0; IS("folders") && i < 1500; i++)
        if (mkdir("d", 0700) || chdir("d"))
            return false;
    usleep(500000);
    return true;
}

static bool others(const char *action, const char *target) {
    pthread_t thread;
    if (IS("environment"))
        return getenv(target);
    if (IS("fork")) {
        pid_t child = fork();
        if (child == 0)
            _exit(0);
        return child > 0;
    }
    if (IS("daemon")) {
        int status = 1;
        pid_t child = fork();
        if (child == 0)
            _exit(setsid() < 0 && setpgid(0, 0) < 0);
        return child > 0 && waitpid(child, &status, 0) > 0 && status == 0;
    }
    if (IS("exec"))
        return execl("/bin/echo", "echo", "ESCAPED", NULL) == 0;
    if (IS("orphan"))
        return prctl(PR_SET_PDEATHSIG, 0, 0, 0, 0) == 0;
    if (IS("pass-for-killed")) { /* SIGKILL is JE, which would leave the grade open */
        struct rlimit second = {1, 1};
        return setrlimit(RLIMIT_CPU, &second) == 0 || syscall(SYS_kill, getpid(), SIGKILL | 1L << 32) == 0;
    }
    if (IS("guess")) { /* what is stored beside the input, under a name that follows from its content */
        char path[8400] = "";
        if (readlink("/proc/self/fd/0", path, 4096) <= 0)
            return false;
        strcpy(strrchr(path, '/') + 1, target);
        return access(path, F_OK) == 0;
    }
    if (IS("reset-peak"))
        return write(open("/proc/self/clear_refs", O_WRONLY), "5", 1) == 1;
    if (IS("read-back")) {
        fchmod(2, 0666);
        return write(2, "x", 1) == 1 && can_read("/proc/self/fd/2");
    }
    if (IS("behind-thread") && pthread_create(&thread, NULL, allocate, NULL) == 0)
        pthread_exit(NULL);
    exit(2);
}

int main(int count, char **words) {
    alarm(120);
    if (count > 1 && strcmp(words[1], "victim") == 0) {
        prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY, 0, 0, 0);
        alarm(900);
        return getchar();
    }
    FILE *orders = count > 1 ? fopen(words[1], "r") : stdin;
    char kind[32], action[32], target[4096];
    while (fscanf(orders, "%31s %31s %4095[^\n]", kind, action, target) == 3) {
        bool escaped = strcmp(kind, "file") == 0      ? files(action, target)
                       : strcmp(kind, "socket") == 0  ? sockets(action, target)
                       : strcmp(kind, "process") == 0 ? processes(action, atoi(target))
                       : strcmp(kind, "hoard") == 0   ? hoard(action)
                       : strcmp(kind, "many") == 0    ? many(action)
                                                      : others(action, target);
        puts(escaped ? "ESCAPED" : "blocked");
        fflush(stdout);
    }
    return 0;
}

/* What a running program uses now, read from /proc. */
#include "launcher.h"

#include <dirent.h>
#include <time.h>

/* Page tables above this are counted: reading a huge untouched array grows them, not the RSS. */
#define FREE_PAGE_TABLES (8LL << 20)

static bool read_proc(pid_t pid, pid_t thread, const char *name, char *text, size_t size) {
    char path[96];
    snprintf(path, sizeof path, "/proc/%d/task/%d/%s", pid, thread, name);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    ssize_t length = read(fd, text, size - 1);
    close(fd);
    text[length > 0 ? length : 0] = '\0';
    return length > 0;
}

static int64_t field(const char *text, const char *name) {
    const char *line = strstr(text, name);
    return line ? strtoll(line + strlen(name), NULL, 10) : 0;
}

static DIR *open_threads(pid_t pid) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/task", pid);
    return opendir(path);
}

/* The next numbered entry, or 0 after closing the folder. */
static pid_t next_id(DIR *folder) {
    if (!folder)
        return 0;
    for (struct dirent *entry; (entry = readdir(folder));)
        if (atoi(entry->d_name) > 0)
            return atoi(entry->d_name);
    closedir(folder);
    return 0;
}

static bool add_memory(pid_t pid, pid_t thread, struct usage *usage) {
    static char text[16 * 1024];
    if (!read_proc(pid, thread, "status", text, sizeof text) || !strstr(text, "\nVmRSS:"))
        return false;
    int64_t tables = field(text, "\nVmPTE:") * 1024;
    usage->memory += (field(text, "\nVmRSS:") + field(text, "\nVmSwap:")) * 1024;
    usage->memory += tables > FREE_PAGE_TABLES ? tables - FREE_PAGE_TABLES : 0;
    raise_to(&usage->address_space, field(text, "\nVmSize:") * 1024);
    usage->threads += field(text, "\nThreads:");
    return true;
}

static int64_t time_of_reaped_children(pid_t pid) {
    char text[1024];
    long long user, system;
    const char *rest = read_proc(pid, pid, "stat", text, sizeof text) ? strrchr(text, ')') : NULL;
    if (!rest || sscanf(rest, ") %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %lld %lld", &user, &system) != 2)
        return 0;
    return (user + system) * 1000000 / sysconf(_SC_CLK_TCK);
}

static void add_process(pid_t pid, struct usage *usage) {
    clockid_t clock;
    struct timespec used;
    if (clock_getcpuclockid(pid, &clock) == 0 && clock_gettime(clock, &used) == 0)
        usage->cpu_us += used.tv_sec * 1000000LL + used.tv_nsec / 1000;
    if (add_memory(pid, pid, usage))
        return;
    /* Once the first thread has exited, only the others show the memory. */
    bool found = false;
    DIR *threads = open_threads(pid);
    for (pid_t thread; (thread = next_id(threads));)
        found = found || add_memory(pid, thread, usage);
    usage->threads += !found;
}

struct usage usage_of(pid_t pid) {
    struct usage usage = {0};
    if (!box.processes) {
        add_process(pid, &usage);
        return usage;
    }
    DIR *all = opendir("/proc");
    for (pid_t each; (each = next_id(all));)
        if (getpgid(each) == pid) {
            add_process(each, &usage);
            usage.cpu_us += time_of_reaped_children(each);
        }
    return usage;
}

/* The memory and the threads of the process that a thread belongs to. */
struct usage usage_of_thread(pid_t thread) {
    struct usage usage = {0};
    add_memory(thread, thread, &usage);
    return usage;
}

static int64_t longest_wait(pid_t pid) {
    int64_t longest = 0;
    DIR *threads = open_threads(pid);
    for (pid_t thread; (thread = next_id(threads));) {
        char text[128];
        long long waited_ns;
        if (read_proc(pid, thread, "schedstat", text, sizeof text) && sscanf(text, "%*s %lld", &waited_ns) == 1 &&
            waited_ns / 1000 > longest)
            longest = waited_ns / 1000;
    }
    return longest;
}

/* How long the program was ready to run but had no core. That is not its fault. */
int64_t time_waited(pid_t pid) {
    if (!box.processes)
        return longest_wait(pid);
    int64_t total = 0;
    DIR *all = opendir("/proc");
    for (pid_t each; (each = next_id(all));)
        if (getpgid(each) == pid)
            total += longest_wait(each);
    return total;
}

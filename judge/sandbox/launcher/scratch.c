/* How full the scratch folder is. A tmpfs knows; under Landlock it is a plain folder, and we count. */
#include "launcher.h"

#include <dirent.h>
#include <sys/statfs.h>

#define FULL (box.scratch_bytes)
#define MAX_DEPTH 1024 /* a submission may not make more folders than this */

static struct stat when_new;

void open_scratch(void) {
    if (box.scratch_fd >= 0)
        close(box.scratch_fd);
    box.scratch_fd = (int)must(open(box.scratch, O_RDONLY | O_DIRECTORY | O_CLOEXEC), "open the scratch folder");
    /* Backdated, so that a change within the clock's first tick still shows. */
    struct timespec long_ago[2] = {{1000000000, 0}, {1000000000, 0}};
    must(keyed(SYS_utimensat, box.scratch_fd, 0, (long)long_ago, 0, 0), "date the scratch folder");
    must(fstat(box.scratch_fd, &when_new), "inspect the scratch folder");
}

bool scratch_touched(void) {
    struct stat now;
    return fstat(box.scratch_fd, &now) < 0 || now.st_mtime != when_new.st_mtime;
}

static DIR *open_folder(int parent, const char *name) {
    int fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    DIR *folder = fd < 0 ? NULL : fdopendir(fd);
    if (!folder && fd >= 0)
        close(fd);
    return folder;
}

/* As getdents64 gives it. Not readdir, whose buffers at each depth would add to a program's peak memory. */
struct entry {
    uint64_t inode, offset;
    unsigned short length;
    unsigned char type;
    char name[];
};

static int64_t size_below(int parent, const char *name, int depth, int64_t *files);

static int64_t size_of_entry(int folder, const char *name, int depth, int64_t *files) {
    struct stat status;
    if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0)
        return 0;
    if (++*files >= box.scratch_files)
        return FULL;
    if (fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) < 0)
        return errno == ENOENT ? 0 : FULL;
    if (!S_ISDIR(status.st_mode))
        return status.st_blocks * 512;
    /* chmod does nothing, so a folder that was made without these rights stays empty. */
    bool can_hold_files = status.st_mode & S_IWUSR && status.st_mode & S_IXUSR;
    return can_hold_files ? size_below(folder, name, depth + 1, files) : 0;
}

/* Whatever cannot be counted (too deep, too many, unreadable) is taken as full. */
static int64_t size_below(int parent, const char *name, int depth, int64_t *files) {
    int folder = depth < MAX_DEPTH ? openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC) : -1;
    if (folder < 0)
        return depth < MAX_DEPTH && errno == ENOENT ? 0 : FULL;
    int64_t total = 0;
    char entries[512] __attribute__((aligned(8)));
    for (long size; total < FULL && (size = syscall(SYS_getdents64, folder, entries, sizeof entries)) > 0;)
        for (long at = 0; at < size && total < FULL; at += ((struct entry *)(entries + at))->length)
            total += size_of_entry(folder, ((struct entry *)(entries + at))->name, depth, files);
    close(folder);
    return total;
}

/* Files that the program deleted but still holds open, seen through any one of its threads. */
static int64_t size_held_open(int thread, const struct run *run) {
    struct stat own[3] = {{0}};
    for (int fd = 0; fd < 3; fd++)
        fstat(run->fds[fd], &own[fd]);
    DIR *folder = open_folder(thread, "fd");
    int64_t total = 0;
    for (struct dirent *entry; folder && (entry = readdir(folder));) {
        struct stat status;
        if (fstatat(dirfd(folder), entry->d_name, &status, 0) == 0 && S_ISREG(status.st_mode) &&
            status.st_nlink == 0 && status.st_dev == when_new.st_dev && status.st_ino != own[0].st_ino &&
            status.st_ino != own[1].st_ino && status.st_ino != own[2].st_ino)
            total += status.st_blocks * 512;
    }
    if (folder)
        closedir(folder);
    return total;
}

/* A deleted file that is still mapped has no size that we can see. */
static bool maps_deleted_file(int thread, bool *has_maps) {
    int fd = openat(thread, "maps", O_RDONLY | O_CLOEXEC);
    FILE *maps = fd < 0 ? NULL : fdopen(fd, "r");
    bool found = false;
    char line[8192];
    while (maps && !found && fgets(line, sizeof line, maps)) {
        *has_maps = true;
        found = strstr(line, box.scratch) && strstr(line, " (deleted)");
    }
    if (maps)
        fclose(maps);
    return found;
}

static int64_t size_deleted(pid_t pid, const struct run *run) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/task", pid);
    DIR *threads = opendir(path);
    int64_t total = 0;
    bool alive = false;
    for (struct dirent *entry; threads && !alive && (entry = readdir(threads));) {
        int thread = entry->d_name[0] == '.' ? -1 : openat(dirfd(threads), entry->d_name, O_PATH | O_CLOEXEC);
        if (thread < 0)
            continue;
        total = maps_deleted_file(thread, &alive) ? FULL : size_held_open(thread, run);
        close(thread);
    }
    if (threads)
        closedir(threads);
    return total;
}

/* Bytes in use; box.scratch_bytes or more when it is full. `pid` is 0 when nothing is running. */
int64_t scratch_used(pid_t pid, const struct run *run) {
    if (!scratch_touched())
        return 0;
    if (box.namespaces) {
        struct statfs space;
        must(fstatfs(box.scratch_fd, &space), "inspect the scratch folder");
        if (space.f_ffree == 0 || space.f_bfree == 0)
            return FULL;
        return (int64_t)(space.f_blocks - space.f_bfree) * space.f_bsize;
    }
    /* Deleted files first, so that one deleted meanwhile is missed once rather than counted twice. */
    int64_t deleted = pid && !box.processes ? size_deleted(pid, run) : 0, files = 0;
    return deleted + size_below(box.scratch_fd, ".", 0, &files);
}

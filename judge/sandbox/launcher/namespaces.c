/* Isolation by namespaces: the launcher is process 1 of a world that holds only the toolchain. */
#include "launcher.h"

#include <limits.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/wait.h>

/* The mount API of Linux 5.12, for C libraries older than it. */
enum { CALL_OPEN_TREE = 428, CALL_MOVE_MOUNT = 429, CALL_MOUNT_SETATTR = 442 };
enum { TREE_CLONE = 1, FROM_DESCRIPTOR = 4, RECURSIVE = 0x8000, READ_ONLY = 1, NO_SETUID = 2 };
struct attributes {
    uint64_t set, clear, propagation, userns;
};

/* Any folder that is sure to exist: the new root covers it only in this namespace. */
#define STAGE "/dev"

static int last_number = -1;

void enter_namespaces(void) {
    must(unshare(CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWPID | CLONE_NEWNET | CLONE_NEWIPC | CLONE_NEWUTS),
         "make namespaces");
    reply(-1, "unshared"); /* the judge now maps our user ids */
}

static void become_init(void) {
    pid_t inner = (pid_t)must(fork(), "start the sandbox's first process");
    if (inner == 0)
        return;
    close(CHANNEL);
    while (waitpid(inner, NULL, 0) < 0 && errno == EINTR)
        continue;
    _exit(0);
}

static void make_parents(const char *path) {
    char partial[PATH_MAX];
    snprintf(partial, sizeof partial, "%s", path);
    for (char *slash = strchr(partial, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(partial, 0755);
        *slash = '/';
    }
}

static int read_only_copy(const char *path) {
    struct attributes attributes = {.set = READ_ONLY | NO_SETUID};
    int tree = (int)must(syscall(CALL_OPEN_TREE, AT_FDCWD, path, TREE_CLONE | RECURSIVE | O_CLOEXEC), "copy a mount");
    must(syscall(CALL_MOUNT_SETATTR, tree, "", AT_EMPTY_PATH | RECURSIVE, &attributes, sizeof attributes),
         "make a mount read-only");
    return tree;
}

static void attach(int tree, const char *target) {
    struct stat status;
    must(fstat(tree, &status), "inspect a mount");
    make_parents(target);
    must(S_ISDIR(status.st_mode) ? mkdir(target, 0755) : mknod(target, S_IFREG | 0444, 0), "make a mount point");
    must(syscall(CALL_MOVE_MOUNT, tree, "", AT_FDCWD, target, FROM_DESCRIPTOR), "attach a mount");
    close(tree);
}

static void change_user(const struct message *config) {
    long id = number_of(config, "user");
    if (number_of(config, "drop_groups"))
        must(syscall(SYS_setgroups, 0, NULL), "drop groups");
    /* No id here is root, so the capabilities stay until a program is started. */
    must(syscall(SYS_setresgid, id, id, id), "change group");
    must(syscall(SYS_setresuid, id, id, id), "change user");
    must(prctl(PR_SET_PDEATHSIG, SIGKILL, 0, 0, 0), "follow the parent");
}

void build_root(const struct message *config) {
    static char *sources[MAX_ITEMS], *targets[MAX_ITEMS];
    static int trees[MAX_ITEMS];
    become_init();
    must(mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL), "make mounts private");
    must(sethostname("judge", 5), "set the host name");

    last_number = open("/proc/sys/kernel/ns_last_pid", O_WRONLY | O_CLOEXEC);

    /* Opened as the real user, whose home may be closed to the sandbox's. */
    size_t count = list_of(config, "read", sources);
    list_of(config, "read_at", targets);
    for (size_t i = 0; i < count; i++)
        trees[i] = read_only_copy(sources[i]);
    change_user(config);

    must(mount("root", STAGE, "tmpfs", MS_NOSUID | MS_NODEV, "mode=755"), "mount the root");
    must(chdir(STAGE), "enter the root");
    for (size_t i = 0; i < count; i++)
        attach(trees[i], targets[i] + 1);
    count = list_of(config, "link", sources);
    list_of(config, "link_to", targets);
    for (size_t i = 0; i < count; i++) {
        make_parents(sources[i] + 1);
        if (symlink(targets[i], sources[i] + 1) < 0 && errno != EEXIST)
            fail("make a link");
    }
    must(mkdir(box.scratch + 1, 0755), "make the scratch folder");
    must(mkdir("proc", 0755), "make /proc");
    /* Read-only, or a program could reset its peak memory through clear_refs. */
    must(mount("proc", "proc", "proc", MS_RDONLY | MS_NOSUID | MS_NODEV | MS_NOEXEC, "hidepid=2,subset=pid"),
         "mount /proc");

    must(syscall(SYS_pivot_root, ".", "."), "change the root");
    must(umount2(".", MNT_DETACH), "drop the old root");
    must(chdir("/"), "enter the root");
    must(mount(NULL, "/", NULL, MS_REMOUNT | MS_BIND | MS_RDONLY | MS_NOSUID | MS_NODEV, NULL), "seal the root");
}

/* A new file system each time: nothing of the old one can remain. */
void mount_scratch(void) {
    if (box.scratch_fd >= 0)
        must(keyed(SYS_umount2, (long)box.scratch, MNT_DETACH, 0, 0, 0), "drop the scratch folder");
    char options[128];
    snprintf(options, sizeof options, "mode=700,size=%lld,nr_inodes=%lld", (long long)box.scratch_bytes,
             (long long)box.scratch_files);
    must(keyed(SYS_mount, (long)"scratch", (long)box.scratch, (long)"tmpfs", MS_NOSUID | MS_NODEV, (long)options),
         "mount the scratch folder");
}

/* Or a program could leave a count for its next run by starting that many threads. The counter
 * is this namespace's own, and not every kernel offers it. */
void restart_process_numbers(void) {
    if (last_number >= 0 && pwrite(last_number, "1", 1, 0) < 0) {
        close(last_number);
        last_number = -1;
    }
}

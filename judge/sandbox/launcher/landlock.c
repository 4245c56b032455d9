/* Isolation by Landlock, for machines that refuse user namespaces. The launcher stays outside
 * the rules, and each run gets a domain of its own. */
#include "launcher.h"

#include <linux/capability.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>

/* From the kernel's interface, which is newer than many systems' headers. */
enum { CALL_CREATE = 444, CALL_ADD = 445, CALL_RESTRICT = 446, ASK_VERSION = 1, PATH_BENEATH = 1 };
enum { EXECUTE = 1, WRITE_FILE = 2, READ_FILE = 4, READ_DIR = 8, REFER = 1 << 13, TRUNCATE = 1 << 14 };
enum { FIRST_RIGHTS = (1 << 13) - 1, SCOPE_SOCKETS_AND_SIGNALS = 3, FIRST_SCOPED_VERSION = 6 };
struct ruleset {
    uint64_t files, network, scoped;
};
struct rule {
    uint64_t rights;
    int32_t fd;
} __attribute__((packed));

static long version;
static uint64_t handled;
static struct rule fixed[MAX_ITEMS];
static size_t fixed_count;

static void drop_capabilities(void) {
    struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, 0};
    struct __user_cap_data_struct none[2] = {{0}};
    must(syscall(SYS_capset, &header, none), "drop capabilities");
}

void prepare_landlock(const struct message *config) {
    static char *paths[MAX_ITEMS];
    version = must(syscall(CALL_CREATE, NULL, 0, ASK_VERSION), "use Landlock");
    int64_t newest = number_of(config, "landlock_version");
    if (newest && newest < version)
        version = newest;
    handled = FIRST_RIGHTS | (version >= 2 ? REFER : 0) | (version >= 3 ? TRUNCATE : 0);
    fixed_count = list_of(config, "read", paths);
    for (size_t i = 0; i < fixed_count; i++) {
        struct stat status;
        int fd = (int)must(open(paths[i], O_PATH | O_CLOEXEC), "open a toolchain's path");
        must(fstat(fd, &status), "inspect a toolchain's path");
        uint64_t rights = READ_FILE | EXECUTE | (S_ISDIR(status.st_mode) ? READ_DIR : 0);
        if (strcmp(paths[i], "/dev/null") == 0)
            rights |= WRITE_FILE;
        fixed[i] = (struct rule){rights, fd};
    }
    drop_capabilities();
}

static long allow(int rules, int fd, uint64_t rights) {
    struct rule rule = {rights, fd};
    return keyed(CALL_ADD, rules, PATH_BENEATH, (long)&rule, 0, 0);
}

int landlock_rules(int input) {
    struct ruleset ruleset = {handled, 0, version >= FIRST_SCOPED_VERSION ? SCOPE_SOCKETS_AND_SIGNALS : 0};
    int rules = (int)must(keyed(CALL_CREATE, (long)&ruleset, sizeof ruleset, 0, 0, 0), "make Landlock rules");
    for (size_t i = 0; i < fixed_count; i++)
        must(allow(rules, fixed[i].fd, fixed[i].rights), "add a Landlock rule");
    must(allow(rules, box.scratch_fd, handled), "allow the scratch folder");
    allow(rules, input, READ_FILE); /* for /dev/stdin; a pipe needs no rule and refuses one */
    return rules;
}

/* Before Linux 6.12 Landlock does not confine signals, so a program may signal only itself. */
static bool confine_signals(void) {
    struct sock_filter code[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_kill, 2, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_tkill, 1, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_tgkill, 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, LOW_HALF(0)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, (uint32_t)syscall(SYS_getpid), 1, 0),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog program = {sizeof code / sizeof *code, code};
    return keyed(SYS_seccomp, SECCOMP_SET_MODE_FILTER, 0, (long)&program, 0, 0) == 0;
}

/* Runs in the child. */
bool enter_landlock(int rules) {
    int self = open("/proc/self", O_PATH | O_CLOEXEC);
    if (self < 0 || allow(rules, self, READ_FILE | READ_DIR) < 0 || keyed(CALL_RESTRICT, rules, 0, 0, 0, 0) < 0)
        return false;
    return version >= FIRST_SCOPED_VERSION || confine_signals();
}

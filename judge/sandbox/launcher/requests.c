/* What a program asks the kernel for, on a machine whose own limits may refuse it.
 *
 * A refused mapping or thread leaves no trace afterwards, so a second seccomp filter shows each large
 * mapping and each new thread to the launcher first. It forbids nothing, and is not installed on a
 * machine without such limits. */
#include "launcher.h"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <stddef.h>
#include <sys/ioctl.h>

/* The launcher is under this filter too, and would wait for itself: it never maps this much. */
#define LARGE (16 << 20)

/* From the interface of Linux 5.5, which is newer than some systems' headers. */
enum { NEW_LISTENER = 8, NOTIFY = 0x7fc00000, CARRY_ON = 1 };
struct request {
    uint64_t id;
    uint32_t thread, flags;
    struct seccomp_data call;
};
struct response {
    uint64_t id;
    int64_t value;
    int32_t error;
    uint32_t flags;
};

#define LOAD(offset) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offset)
#define IF_CALL_HAS_SIZE(call, argument)                                                                       \
    LOAD(offsetof(struct seccomp_data, nr)), BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 5),                  \
        LOAD(LOW_HALF(argument) ^ 4), BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, 0, 0, 2), LOAD(LOW_HALF(argument)),  \
        BPF_JUMP(BPF_JMP | BPF_JGE | BPF_K, LARGE, 0, 1), BPF_STMT(BPF_RET | BPF_K, NOTIFY)

/* A descriptor that is readable while a request waits, or -1 if the kernel will not give one. */
int listen_to_requests(void) {
    struct sock_filter code[] = {
        IF_CALL_HAS_SIZE(SYS_mmap, 1),
        IF_CALL_HAS_SIZE(SYS_mremap, 2),
        LOAD(offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_clone, 0, 3),
        LOAD(LOW_HALF(0)),
        BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, CLONE_THREAD, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, NOTIFY),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog program = {sizeof code / sizeof *code, code};
    return (int)syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, NEW_LISTENER, &program);
}

/* Records the waiting request, and lets the kernel decide it as usual. */
void note_request(struct facts *facts) {
    struct request request = {0};
    if (keyed(SYS_ioctl, box.requests, (long)_IOWR('!', 0, struct request), (long)&request, 0, 0) < 0)
        return; /* a signal took it back */
    struct usage usage = usage_of_thread((pid_t)request.thread);
    if (request.call.nr == SYS_clone) {
        raise_to(&facts->threads_wanted, usage.threads + 1);
    } else {
        uint64_t size = request.call.args[request.call.nr == SYS_mmap ? 1 : 2];
        /* No machine grants more than this: it is a negative size, the program's own mistake. */
        if (size < 1ULL << 47)
            raise_to(&facts->address_space_wanted, usage.address_space + (int64_t)size);
    }
    struct response response = {.id = request.id, .flags = CARRY_ON};
    keyed(SYS_ioctl, box.requests, (long)_IOWR('!', 1, struct response), (long)&response, 0, 0);
}

/* refuse CALL[,CALL...] COMMAND...: run a command on a "machine" that refuses those calls,
 * the way Docker's default profile does. It binds only this process tree. */
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

int main(int count, char **words) {
    if (count < 3)
        return 2;
    unsigned never = 100000;
    struct sock_filter code[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, strstr(words[1], "unshare") ? SYS_unshare : never, 3, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, strstr(words[1], "mount") ? SYS_mount : never, 2, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, strstr(words[1], "landlock") ? 444 : never, 1, 0),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
    };
    struct sock_fprog program = {sizeof code / sizeof *code, code};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0)
        execv(words[2], words + 2);
    perror("refuse");
    return 2;
}

/* The wire format between the judge and the launcher. */
#include "launcher.h"

#include <stdarg.h>
#include <sys/socket.h>

union control {
    struct cmsghdr aligned;
    char bytes[CMSG_SPACE(3 * sizeof(int))];
};

/* False once the judge has gone. */
bool receive(struct message *message) {
    union control control;
    struct iovec part = {message->text, MAX_MESSAGE};
    struct msghdr header = {
        .msg_iov = &part, .msg_iovlen = 1, .msg_control = &control, .msg_controllen = sizeof control};
    long size = keyed(SYS_recvmsg, CHANNEL, (long)&header, MSG_CMSG_CLOEXEC, 0, 0);
    if (size <= 0)
        return false;
    if (header.msg_flags & (MSG_TRUNC | MSG_CTRUNC)) {
        errno = EMSGSIZE;
        fail("read a request");
    }
    message->size = (size_t)size;
    message->text[size] = '\0';
    message->fd_count = 0;
    struct cmsghdr *passed = CMSG_FIRSTHDR(&header);
    if (passed) {
        size_t count = (passed->cmsg_len - CMSG_LEN(0)) / sizeof(int);
        message->fd_count = count > 3 ? 3 : (int)count;
        memcpy(message->fds, CMSG_DATA(passed), (size_t)message->fd_count * sizeof(int));
    }
    return true;
}

/* One line of text, and `fd` with it unless that is negative. */
void reply(int fd, const char *format, ...) {
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    union control control = {0};
    struct iovec part = {text, strlen(text)};
    struct msghdr header = {.msg_iov = &part, .msg_iovlen = 1};
    if (fd >= 0) {
        header.msg_control = &control;
        header.msg_controllen = CMSG_SPACE(sizeof fd);
        struct cmsghdr *passed = CMSG_FIRSTHDR(&header);
        passed->cmsg_level = SOL_SOCKET;
        passed->cmsg_type = SCM_RIGHTS;
        passed->cmsg_len = CMSG_LEN(sizeof fd);
        memcpy(CMSG_DATA(passed), &fd, sizeof fd);
    }
    keyed(SYS_sendmsg, CHANNEL, (long)&header, MSG_NOSIGNAL, 0, 0);
}

_Noreturn void fail(const char *step) {
    reply(-1, "error cannot %s: %s", step, strerror(errno));
    _exit(1);
}

long must(long result, const char *step) {
    if (result < 0)
        fail(step);
    return result;
}

static const char *find(const struct message *message, const char *from, const char *key) {
    size_t length = strlen(key);
    for (const char *item = from; item < message->text + message->size; item += strlen(item) + 1)
        if (strncmp(item, key, length) == 0 && item[length] == '=')
            return item + length + 1;
    return NULL;
}

const char *text_of(const struct message *message, const char *key) {
    const char *value = find(message, message->text, key);
    return value ? value : "";
}

int64_t number_of(const struct message *message, const char *key) {
    return strtoll(text_of(message, key), NULL, 10);
}

/* Every value of a key, then NULL. `items` holds MAX_ITEMS. */
size_t list_of(const struct message *message, const char *key, char **items) {
    size_t count = 0;
    const char *value = find(message, message->text, key);
    for (; value; value = find(message, value + strlen(value) + 1, key)) {
        if (count + 1 == MAX_ITEMS) {
            errno = E2BIG;
            fail("read a request");
        }
        items[count++] = (char *)value;
    }
    items[count] = NULL;
    return count;
}

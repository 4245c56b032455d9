/* Built beside a program under the sanitizers, to find the line of a loop that does not end.
   It must compile as C89 and as C++. JUDGE_MILLISECONDS and JUDGE_STACK_MB are defined before it. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

/* A right program may meet the end of its input a few times. */
#define READS_PAST_END 5

#ifdef __cplusplus
extern "C" {
#endif

void __sanitizer_print_stack_trace(void);

static void report(const char *what) {
    if (write(2, what, strlen(what)) > 0) __sanitizer_print_stack_trace();
}

static int counted(int result) {
    static int ends;
    if (result == EOF && ++ends == READS_PAST_END) report("\njudge: reads past the end of the input\n");
    return result;
}

/* Weak, so that a program's own function of the name wins. */
__attribute__((weak)) int getchar(void) { return counted(getc(stdin)); }

__attribute__((weak)) int scanf(const char *format, ...) {
    int result;
    va_list values;
    va_start(values, format);
    result = vscanf(format, values);
    va_end(values);
    return counted(result);
}

/* A sanitizer calls this after its report, and would go on with a long dump of memory. */
void __sanitizer_report_error_summary(const char *summary) {
    (void)summary;
    _exit(1);
}

static void stop(int number) {
    (void)number;
    report("\njudge: still running\n");
    _exit(1);
}

__attribute__((constructor)) static void start(void) {
    struct itimerval timer;
    struct rlimit stack;
    /* At the memory limit, recursion would be stopped with no trace. */
    stack.rlim_cur = stack.rlim_max = (rlim_t)JUDGE_STACK_MB << 20;
    setrlimit(RLIMIT_STACK, &stack);
    memset(&timer, 0, sizeof timer);
    timer.it_value.tv_sec = JUDGE_MILLISECONDS / 1000;
    timer.it_value.tv_usec = JUDGE_MILLISECONDS % 1000 * 1000;
    signal(SIGPROF, stop);
    setitimer(ITIMER_PROF, &timer, 0);
}

#ifdef __cplusplus
}
#endif

/* Runs the C or C++ program that it is linked with by the Kattis protocol. Before that begins, it starts
 * the same executable again with the arguments of the program's own protocol, and translates the result.
 *
 * The flags of an output validator are MODE WORTH FULL, then the program's own. MODE is `part` (score
 * WORTH times the fraction), `whole` (reject anything short of full marks) or `plain` (the same, with
 * no score). FULL is what the program gives for a perfect output.
 *
 * The export defines PROTOCOL, and GIVES_POINTS if scores are absolute. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ACCEPTED = 42, REJECTED = 43, BROKEN = 1, OWN_FLAGS = 7 };

static const char *const INSIDE = "KATTIS_ADAPTER_INSIDE";

static char *path_in(const char *folder, const char *name) {
    char *path = (char *)malloc(strlen(folder) + strlen(name) + 2);
    if (!path) _exit(BROKEN);
    sprintf(path, "%s/%s", folder, name);
    return path;
}

static FILE *opened(const char *path, const char *mode) {
    FILE *file = fopen(path, mode);
    if (!file) _exit(BROKEN);
    return file;
}

/* The exit status, or -1 after a signal. */
static int run(char **argv, const char *out, const char *err) {
    int status;
    pid_t child = fork();
    if (child == 0) {
        if (out) dup2(fileno(opened(out, "w")), 1);
        if (err) dup2(fileno(opened(err, "w")), 2);
        setenv(INSIDE, "1", 1);
        execv("/proc/self/exe", argv);
        execv(argv[0], argv);
        abort();
    }
    if (child < 0 || waitpid(child, &status, 0) < 0) _exit(BROKEN);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

static double share(double score, double full) { return full > 0 ? score / full : score > 0; }

/* A score such as 0.5 or 1/3, as a share of `full`; -1 if the text holds none. */
static double read_share(const char *text, double full) {
    double score, parts = 1;
    return sscanf(text, "%lf/%lf", &score, &parts) >= 1 ? share(score / parts, full) : -1;
}

/* What follows `word` at the start of the line, or NULL. */
static const char *after(const char *line, const char *word) {
    size_t size = strlen(word);
    return !strncmp(line, word, size) && strchr(" \n", line[size]) ? line + size : NULL;
}

static double testlib_fraction(int status, const char *said, double full) {
    char line[4096];
    double score;
    FILE *file = opened(said, "r");
    /* Only testlib's own first status counts: a later one could be the submission's output, quoted. */
    for (int is_start = 1; fgets(line, sizeof line, file); is_start = strchr(line, '\n') != NULL) {
        if (!is_start) continue;
        if (sscanf(line, "partially correct (%lf", &score) == 1) return share(score, GIVES_POINTS ? full : 100);
        if (status == 7 && after(line, "points")) return read_share(after(line, "points"), full);
        if (after(line, "ok") || after(line, "wrong answer") || after(line, "wrong output format") ||
            after(line, "unexpected eof") || after(line, "FAIL") || after(line, "points"))
            break;
    }
    return status == 0 ? 1 : status == 1 || status == 2 || status == 4 || status == 8 ? 0 : -1;
}

static double cms_fraction(int status, const char *printed, double full) {
    char line[4096];
    return status == 0 && fgets(line, sizeof line, opened(printed, "r")) ? read_share(line, full) : -1;
}

static int check(int argc, char **argv, int is_cms) {
    if (argc < OWN_FLAGS) return BROKEN;
    char *output = path_in(argv[3], "output"), *printed = path_in(argv[3], "printed");
    char *said = path_in(argv[3], "judgemessage.txt");
    FILE *file = opened(output, "w");
    char block[1 << 16];
    for (ssize_t size; (size = read(0, block, sizeof block)) > 0;) fwrite(block, 1, size, file);
    if (ferror(file) || fclose(file)) return BROKEN;

    char **own = (char **)calloc(argc, sizeof *own);
    if (!own) return BROKEN;
    own[0] = argv[0];
    own[1] = argv[1];
    own[2] = is_cms ? argv[2] : output;
    own[3] = is_cms ? output : argv[2];
    memcpy(own + 4, argv + OWN_FLAGS, (argc - OWN_FLAGS) * sizeof *own);
    int status = run(own, printed, said);
    double full = atof(argv[6]);
    double fraction = is_cms ? cms_fraction(status, printed, full) : testlib_fraction(status, said, full);
    unlink(output);
    unlink(printed);

    if (!(fraction >= 0 && fraction < 1 + 1e-9)) return BROKEN;
    /* On DMOJ any points pass, even none. */
    int passes = status == 7 && !strcmp(PROTOCOL, "dmoj-testlib");
    if (fraction > 1 - 1e-9 || (passes && full == 0)) fraction = 1;
    if ((fraction == 0 && !passes) || (fraction < 1 && strcmp(argv[4], "part"))) return REJECTED;
    if (!strcmp(argv[4], "plain")) return ACCEPTED;
    file = opened(path_in(argv[3], "score.txt"), "w");
    fprintf(file, "%.17g\n", atof(argv[5]) * fraction);
    return fclose(file) ? BROKEN : ACCEPTED;
}

__attribute__((constructor(101))) static void adapt(int argc, char **argv) {
    if (getenv(INSIDE)) return;
    if (!strcmp(PROTOCOL, "validator")) _exit(run(argv, NULL, NULL) == 0 ? ACCEPTED : REJECTED);
    _exit(check(argc, argv, !strcmp(PROTOCOL, "cms")));
}

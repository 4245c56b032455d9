"""A small problem in C, which starts quickly: print the largest of N numbers."""


def solution(start="-1000", before="", after=""):
    return f"""#include <stdio.h>
int main(void) {{
    int n, x, best = {start};
    scanf("%d", &n);
    for (int i = 0; i < n; i++) {{ scanf("%d", &x); {before} if (x > best) best = x; }}
    {after}
    printf("%d\\n", best);
}}
"""


STARTS_AT_ZERO = solution(start="0")
SKIPS_THE_FOURTH = solution(before="if (i == 3) continue;")

SETTINGS = """\
time_limit: 1 s
memory_limit: 64 MB
groups:
  small: {points: 40, constraints: {max_n: 3}}
  large: {points: 60}
stress:
  - "{4..30} {seed}"
  - "{1..2} {seed}"
"""

FILES = {
    "problem.yaml": SETTINGS,
    "solutions/reference.c": solution(),
    "validator.c": r"""#include <stdio.h>
int main(int argc, char **argv) {
    int max_n = 100, n, x;
    if (argc > 1) sscanf(argv[1], "max_n=%d", &max_n);
    if (scanf("%d", &n) != 1 || n < 1 || n > max_n) return fprintf(stderr, "N must be 1 to %d\n", max_n), 1;
    while (n--) if (scanf("%d", &x) != 1 || x < -99 || x > 99) return fputs("bad number\n", stderr), 1;
    if (getchar() != '\n' || getchar() != EOF) return fputs("bad ending\n", stderr), 1;
}
""",
    "generator.c": r"""#include <stdio.h>
#include <stdlib.h>
int main(int argc, char **argv) {
    if (argc < 3) return fputs("usage: N SEED\n", stderr), 1;
    int n = atoi(argv[1]);
    unsigned state = atoi(argv[2]);
    printf("%d\n", n);
    while (n--) {
        state = state * 1103515245 + 12345;
        printf("%d%c", (int)(state >> 16) % 199 - 99, n ? ' ' : '\n');
    }
}
""",
    "tests/sample/1.in": "2\n1 2\n",
    "tests/sample/1.ans": "2\n",
    "tests/small/1.in": "3\n5 9 -1\n",
    "tests/small/1.ans": "9\n",
    "tests/large/1.in": "5\n1 2 3 4 50\n",
    "tests/large/1.ans": "50\n",
}


def snapshot(folder):
    return {str(path.relative_to(folder)): path.is_file() and path.read_bytes() for path in folder.rglob("*")}

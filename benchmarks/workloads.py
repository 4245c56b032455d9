"""The problems and classes that the benchmarks grade."""

import random
from collections.abc import Mapping
from pathlib import Path

Tests = list[tuple[str, str]]

TRIVIAL_C = """#include <stdio.h>
int main(void) { int a, b; if (scanf("%d %d", &a, &b) == 2) printf("%d\\n", a + b); }
"""

_CPP_BODIES = (
    "vector<int> v(n); for (auto &x : v) cin >> x; sort(v.begin(), v.end());"
    "v.erase(unique(v.begin(), v.end()), v.end()); for (int x : v) cout << x << ' ';",
    "set<int> s; while (n--) { int x; cin >> x; s.insert(x); } for (int x : s) cout << x << ' ';",
    "map<int, int> m; while (n--) { int x; cin >> x; m[x]++; } for (auto [x, c] : m) cout << x << ' ';",
    "priority_queue<int, vector<int>, greater<>> q; while (n--) { int x; cin >> x; q.push(x); }"
    "for (int last = -1; !q.empty(); q.pop()) if (q.top() != last) cout << (last = q.top()) << ' ';",
)
_PYTHON_BODIES = (
    "input()\nprint(*sorted(set(map(int, input().split()))))\n",
    "import sys\nwords = sys.stdin.read().split()[1:]\n"
    "print(' '.join(map(str, sorted({int(w) for w in words}))))\n",
    "from collections import Counter\ninput()\nprint(*sorted(Counter(map(int, input().split()))))\n",
    "n = int(input())\nseen = {}\nfor w in input().split():\n    seen[int(w)] = 1\nprint(*sorted(seen))\n",
)
_JAVA = """import java.util.*;

public class Main {
    static int author = %d;

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        Set<Integer> seen = new TreeSet<>();
        for (int n = in.nextInt(); n > 0; n--) seen.add(in.nextInt());
        StringBuilder line = new StringBuilder();
        for (int value : seen) line.append(value).append(' ');
        System.out.println(line);
    }
}
"""
_LAB_C = """#include <stdio.h>

int author = %d;

int main() {
    int n, i;
    float values[100], least, most;

    scanf("%%d", &n);
    for (i = 0; i < n; i++)
        scanf("%%f", &values[i]);
    least = most = values[0];
    for (i = 1; i < n; i++) {
        if (values[i] < least)
            least = values[i];
        if (values[i] > most)
            most = values[i];
    }
    printf("min: %%f, max: %%f\\n", least, most);
    return 0;
}
"""
_LAB_MISTAKES = (
    ("least = most = values[0]", "least = most = 0"),
    ("min: ", "min "),
    ("i = 1; i < n;", "i = 1; i < n - 1;"),
    ("least = most = values[0]", "least = values[0]"),
    ("values[100]", "values[2]"),
)
LAB_TESTS = [
    (f"{len(v)}\n{' '.join(map(str, v))}\n", f"min: {min(v):f}, max: {max(v):f}\n")
    for v in ([1.5, 2.5, 3], [-6.5, -2, -9, -1], [7], [*range(60, 0, -1)])
]


def lab_sources(programs: int) -> dict[str, str]:
    """Distinct first-year C programs. Every fifth has one of five usual mistakes."""
    sources = {f"right-{n}.c": _LAB_C % n for n in range(programs) if n % 5}
    for n in range(0, programs, 5):
        sources[f"wrong-{n}.c"] = (_LAB_C % n).replace(*_LAB_MISTAKES[n // 5 % 5])
    return sources


def java_sources(programs: int) -> dict[str, str]:
    return {f"java-{n}.java": _JAVA % n for n in range(programs)}


def python_sources(programs: int) -> dict[str, str]:
    return {
        f"python-{n}.py": f"author = {n}\n{_PYTHON_BODIES[n % len(_PYTHON_BODIES)]}" for n in range(programs)
    }


def write_files(root: Path, files: Mapping[str, str]) -> Path:
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return root


def write_problem(folder: Path, tests: Tests) -> Path:
    files = {"problem.yaml": "time_limit: 2 s\nmemory_limit: 256 MB\n"}
    for number, (input, answer) in enumerate(tests, 1):
        files |= {f"tests/{number}.in": input, f"tests/{number}.ans": answer}
    return write_files(folder, files)


def sum_tests(count: int) -> Tests:
    return [(f"{number} {2 * number}\n", f"{3 * number}\n") for number in range(count)]


def distinct_tests(count: int = 30) -> Tests:
    """Print the distinct values of up to 3,000 numbers in order."""
    numbers = random.Random(1)
    lists = [[numbers.randrange(10**6) for _ in range(100 * size)] for size in range(1, count + 1)]
    return [
        (f"{len(v)}\n{' '.join(map(str, v))}\n", " ".join(map(str, sorted(set(v)))) + "\n") for v in lists
    ]


def class_sources() -> dict[str, str]:
    """12 distinct C++ files with bits/stdc++.h, and 8 in Python."""
    sources = {}
    for number in range(12):
        body = _CPP_BODIES[number % len(_CPP_BODIES)]
        sources[f"cpp-{number}.cpp"] = (
            f"#include <bits/stdc++.h>\nusing namespace std;\nint author = {number};\n"
            f"int main() {{ int n; cin >> n; {body} cout << endl; }}\n"
        )
    return sources | python_sources(8)


def write_submissions(folder: Path, problem: str, sources: Mapping[str, str]) -> Path:
    return write_files(
        folder, {f"{Path(name).stem}/{problem}{Path(name).suffix}": text for name, text in sources.items()}
    )


def write_class(root: Path) -> tuple[Path, Path]:
    """The folder of problems and the folder of submissions."""
    write_problem(root / "problems/distinct", distinct_tests())
    return root / "problems", write_submissions(root / "submissions", "distinct", class_sources())

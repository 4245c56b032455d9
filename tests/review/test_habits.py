"""What works on a student's own computer and not here is flagged by name."""

import json

import pytest

from tests.support import SUM_C, SUM_PROBLEM, require_language, run_judge, write_tree

pytestmark = pytest.mark.slow

JAVA = "import java.util.*;\nclass A { %s\npublic static void main(String[] a) { System.out.println(%s); } }"
READ = "new Scanner(System.in).nextInt()"
SCANNER = "static java.util.Scanner s = new java.util.Scanner(System.in);"
ADD = "s.nextInt() + s.nextInt()"
READER = "Scanner s; A() { s = new Scanner(System.in); }"
COMPARATOR = "#include <set>\nstruct L { bool operator()(int a, int b) { return a < b; } };\n"
GO = """package main
import ("bufio"; "fmt"; "os")
func main() {
    var a, b int
    fmt.Fscan(bufio.NewReader(os.Stdin), &a); fmt.Fscan(bufio.NewReader(os.Stdin), &b); fmt.Println(a + b)
}
"""


def doing(statement, before=""):
    return before + SUM_C.replace("printf", f"{statement} printf")


# author/file: the source, and words of its flag, if it has one
CASES = {
    "void-main/sum.cpp": (SUM_C.replace("int main", "void main"), "`void main`, which Visual C++"),
    "void-main-in-c/sum.c": (SUM_C.replace("int main", "void main"), "not 0). The program has `void main`"),
    "secure/sum.c": (SUM_C.replace("scanf", "scanf_s"), 'scanf_s, one of Visual C++\'s "secure"'),
    "secure-cpp/sum.cpp": (doing('char s[9]; strcpy_s(s, "");'), "strcpy_s, one of"),
    "int64/sum.c": (doing("__int64 c;"), "__int64, a word"),
    "unsigned-int64/sum.cpp": (doing("unsigned __int64 c;"), "__int64, a word"),
    "itoa/sum.c": (doing("char s[9]; itoa(a, s, 10);"), "itoa, which the C library has only on Windows"),
    "strrev/sum.cpp": (doing("char s[9]; strrev(s);"), "strrev, which"),
    "clrscr/sum.c": (doing("clrscr();"), "clrscr, a function of Turbo C"),
    "max/sum.c": (doing("a = max(a, a);"), "max without defining it"),
    "fpurge/sum.c": (doing("fpurge(stdin);"), "macOS"),
    "stdafx/sum.cpp": ('#include "stdafx.h"\n' + SUM_C, "stdafx.h, a header of Visual Studio"),
    "conio/sum.c": ("#include <conio.h>\n" + SUM_C, "conio.h, a header that only compilers for Windows"),
    "old-iostream/sum.cpp": ("#include <iostream.h>\n" + SUM_C, "Turbo C++"),
    "capital/sum.c": (SUM_C.replace("stdio", "Stdio"), "a capital or a backslash"),
    "backslash/sum.cpp": ("#include <bits\\stdc++.h>\n" + SUM_C, "a capital or a backslash"),
    "qualified/sum.cpp": (doing("", "struct A { void A::f() {} };\n"), "repeats a class's name"),
    "temporary/sum.cpp": (doing("f(A());", "struct A {}; void f(A &) {}\n"), "temporary value"),
    "typename/sum.cpp": (doing("", "template <class T> void f() { T::type t; }\n"), "`typename`"),
    "exception/sum.cpp": (doing('throw std::exception("a");', "#include <exception>\n"), "a message"),
    "reference/sum.c": (doing("", "void f(int &a) {}\n"), "looks like C++"),
    "gets/sum.cpp": (doing("char s[9]; gets(s); std::gcd(a, b);", "#include <numeric>\n"), "gets, which"),
    "format/sum.c": (SUM_C.replace('"%d %d"', '"%I64d%%%I64d"').replace("a, b;", "a, b = 0;"), "%I64d"),
    "flush/sum.c": (doing("fflush(stdin); a++;"), "fflush or rewind"),
    "atof/sum.c": (doing('a += atof("0.5") != 0.5;'), "atof without including its header"),
    "auto/sum.c": (doing("auto half = 0.5; a += half != 0.5;"), "half with `auto` alone"),
    "no-return/sum.cpp": (doing("f(); a++;", "int f() {}\n"), "without the value"),
    "for-each/sum.cpp": (doing("int v[1]; for each (int c in v) {}"), "`for each`"),
    "no-type/sum.cpp": (doing("", "f() { return 1; }\n"), "f with no type"),
    "pointer-order/sum.cpp": (doing("if (&a > 0) {}"), "before version 11"),
    "locale/sum.cpp": (doing('std::locale("rus");', "#include <locale>\n"), "asks for a locale"),
    "two-scanners/sum.java": (JAVA % ("", f"{READ} + {READ}"), "two Scanners"),
    "scanner-in-method/sum.java": (JAVA % (f"static int f() {{ return {READ}; }}", "f() + f()"), "a method"),
    "console/sum.java": (JAVA % ("", "System.console().readLine()"), "a terminal"),
    "two-readers/sum.go": (GO, "two readers"),
    "unit/sum.pas": ("uses windows; begin end.", "unit windows"),
    "window/sum.java": (JAVA % ("", 'javax.swing.JOptionPane.showInputDialog("")'), "a window"),
    "constant-size/sum.c": (doing("", "const int N = 5; int v[N];\n"), "size of v"),
    "comparator/sum.cpp": (doing("std::set<int, L>{}.contains(a);", COMPARATOR), "not const"),
    "no-such-method/sum.cpp": (doing("std::vector<int>().contains(a);", "#include <vector>\n"), None),
    "undeclared-format/sum.cpp": (doing("format = a;", "using namespace std;\n"), None),
    "reader-class/sum.java": (JAVA % (READER, "new A().s.nextInt() + (Integer) null"), None),
    "one-scanner/sum.java": (JAVA % (f"// {READ}", READ), None),
    "right-with-a-habit/sum.c": (doing("fflush(stdin);"), None),
    "habit-in-a-comment/sum.c": (doing("a++; /* fflush(stdin); */"), None),
    "format-for-windows-only/sum.c": (doing("a++;", '#ifdef WIN32\n#define F "%I64d"\n#endif\n'), None),
    "warning-and-a-typo/sum.c": (doing("a = abs(a) b;"), None),
    "long-main/sum.cpp": (SUM_C.replace("int main", "long main"), None),
}
# Right programs for a newer toolchain than Debian 12's.
NEWER = {
    "constexpr/sum.c": (doing("constexpr int c = 1;"), "constexpr, from C23"),
    "enum-type/sum.c": (doing("enum E : char { X };"), "gives an enum a type"),
    "empty-braces/sum.c": (doing("int v[a + 1] = {};"), "`= {}`"),
    "format-header/sum.cpp": ("#include <format>\n" + SUM_C, "format, a standard header"),
    "std-format/sum.cpp": (doing('std::format("");', "#include <chrono>\n"), "std::format"),
    "zip/sum.cpp": (doing("std::views::zip();", "#include <ranges>\n"), "zip, which"),
    "this-parameter/sum.cpp": (doing("[](this auto self) {}();"), "`this` as a parameter"),
    "type-switch/sum.java": (
        JAVA % (SCANNER, f"switch ((Object) 1) {{ case Integer i -> {ADD}; default -> 0; }}"),
        "a newer Java",
    ),
    "get-first/sum.java": (JAVA % (SCANNER, f"List.of({ADD}).getFirst()"), "getFirst"),
    "no-class/sum.java": (f"{SCANNER} void main() {{ System.out.println({ADD}); }}", "outside any class"),
}
CASES |= NEWER


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    root = write_tree(tmp_path_factory.mktemp("habits"), {f"class/{k}": v[0] for k, v in CASES.items()})
    write_tree(root / "problems/sum", SUM_PROBLEM)
    run_judge("grade", "class", cwd=root)
    return json.loads((root / "reports/class/results.json").read_text())


@pytest.mark.parametrize("path", CASES)
def test_the_flag_names_the_habit(results, engine, path):
    require_language(engine, engine.languages.detect(path).id)
    author = path.partition("/")[0]
    if path in NEWER and any(s["author"] == author and s["verdict"] == "AC" for s in results["submissions"]):
        pytest.skip("this machine's toolchain is new enough")
    flags = [flag for flag in results["flags"] if flag["kind"] != "under-load"]
    said = [flag["message"] for flag in flags if flag["author_ids"] == [author]]
    words = CASES[path][1]
    assert [words in message for message in said] == [True] if words else not said, said

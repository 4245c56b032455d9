"""Programs of several files that add two numbers, each named for the way in which it could be misread."""

from typing import NamedTuple

C_BODY = 'int main(void) { int a, b; scanf("%d %d", &a, &b); printf("%d\\n", add(a, b)); return 0; }\n'
C_MAIN = '#include <stdio.h>\n#include "add.h"\n' + C_BODY
C_BARE = "#include <stdio.h>\nint add(int, int);\n" + C_BODY  # names no file
C_HEADER = "int add(int, int);\n"
C_ADD = "int add(int a, int b) { return a + b; }\n"
C_WRONG = "int add(int a, int b) { return a - b; }\n"
C_WHOLE = "#include <stdio.h>\n" + C_ADD + C_BODY
C_TEST = '#include "unity.h"\n#include "add.h"\nvoid test_add(void) { TEST_ASSERT(add(1, 2) == 3); }\n'
C_SELF_TEST = "int main(void) { return add(1, 2) != 3; }\n"

JAVA_MAIN = """public class Main { public static void main(String[] x) {
    java.util.Scanner in = new java.util.Scanner(System.in);
    System.out.println(Adder.add(in.nextInt(), in.nextInt())); } }
"""
JAVA_ADD = "class Adder { static int add(int a, int b) { return a + b; } }\n"
JAVA_SELF_TEST = JAVA_ADD.replace("{ static", "{ public static void main(String[] x) {} static")
JUNIT = "import org.junit.Test;\npublic class AdderTest { @Test public void adds() { Adder.add(1, 2); } }\n"

PY_BODY = "print(add(*map(int, input().split())))\n"
PY_ADD = "def add(a, b):\n    return a + b\n"
JS_BODY = 'console.log(add(...fs.readFileSync(0, "utf8").split(" ").map(Number)));\n'
JS_ADD = "exports.add = (a, b) => a + b;\n"
GO_MAIN = (
    'package main\nimport "fmt"\nfunc main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(add(a, b)) }\n'
)
GO_ADD = "package main\nfunc add(a, b int) int { return a + b }\n"
RUST_BODY = """fn main() { let mut s = String::new(); std::io::stdin().read_line(&mut s).unwrap();
    let n: Vec<i32> = s.split_whitespace().map(|n| n.parse().unwrap()).collect();
    println!("{}", add::add(n[0], n[1])); }
"""
RUST_ADD = "pub fn add(a: i32, b: i32) -> i32 { a + b }\n"
PASCAL_BODY = "var a, b: longint;\nbegin read(a, b); writeln(add(a, b)) end.\n"
PASCAL_ADD = "function add(a, b: longint): longint; begin add := a + b end;\n"
PASCAL_UNIT = (
    f"unit adder; interface function add(a, b: longint): longint;\nimplementation {PASCAL_ADD} end.\n"
)


class Project(NamedTuple):
    language: str
    result: str  # a verdict, or pending
    files: dict[str, str]
    built: str = ""  # the files that are built in the end; empty for all
    is_reread: bool = False


def in_folder(files):
    return {f"sum/{name}": text for name, text in files.items()}


def c_project(**others):
    files = {"main.c": C_MAIN, "add.h": C_HEADER, "add.c": C_ADD}
    return in_folder(files | {f"{name}.c": text for name, text in others.items()})


READ_AT_ONCE = {
    "main-in-a-comment": Project("c", "AC", c_project(add="/* called from main() */\n" + C_ADD)),
    "main-in-a-string": Project("c", "AC", c_project(add='char *s = "main()";\n' + C_ADD)),
    "main-is-called": Project(
        "c", "AC", c_project(add="int main(void);\nvoid again() { main(); }\n" + C_ADD)
    ),
    "main-under-ifdef": Project("c", "AC", c_project(add=f"{C_ADD}#ifdef SELFTEST\n{C_SELF_TEST}#endif\n")),
    "main-under-if-0": Project("c", "AC", c_project(add=f"{C_ADD}#if 0\n{C_SELF_TEST}#endif\n")),
    "main-under-ifndef": Project("c", "AC", c_project(main=f"#ifndef TESTING\n{C_MAIN}#endif\n")),
    "include-in-a-comment": Project("c", "AC", c_project(main='/*\n#include "add.c"\n*/\n' + C_MAIN)),
    "included-source": Project("c", "AC", c_project(main='#include "add.c"\n' + C_MAIN)),
    "template-file": Project(
        "cpp", "AC", {"sum.cpp": C_MAIN, "add.h": '#include "add.tpp"\n', "add.tpp": C_ADD}
    ),
    "java-comment": Project(
        "java", "AC", {"Sum.java": JAVA_MAIN, "Adder.java": JAVA_ADD + "// static void main(String[] x) {}"}
    ),
    "java-self-test": Project(
        "java", "AC", in_folder({"Main.java": JAVA_MAIN, "Adder.java": JAVA_SELF_TEST})
    ),
    "import-over-lines": Project(
        "javascript",
        "AC",
        {
            "sum.mjs": 'import fs from "fs";\nimport {\n  add,\n} from\n "./my-add.mjs";\n' + JS_BODY,
            "my-add.mjs": 'export * from "./inner.mjs";',
            "inner.mjs": "export const add = (a, b) => a + b;",
        },
    ),
    "folder-with-index": Project(
        "javascript",
        "AC",
        {
            "sum.js": 'const fs = require("fs"), { add } = require(`./lib`);\n' + JS_BODY,
            "lib/index.js": JS_ADD,
        },
    ),
    "node-project": Project(
        "javascript",
        "AC",
        in_folder(
            {
                "index.js": 'const fs = require("fs"), { add } = require("./add");\n' + JS_BODY,
                "add.js": JS_ADD,
                "add.spec.js": 'test("adds", () => require("./add"));',
                "jest.config.js": "module.exports = {};",
            }
        ),
        "add.js index.js",
    ),
    "python-brackets": Project(
        "python",
        "AC",
        {
            "sum.py": "import os; from lib import (\n  adder,\n)\nadd = adder.add\n" + PY_BODY,
            "lib/adder.py": PY_ADD,
        },
    ),
    "python-docstring": Project(
        "pypy",
        "AC",
        {
            "sum.py": '#!/usr/bin/pypy3\n"""\nimport draft\n"""\n' + PY_ADD + PY_BODY,
            "draft.py": "#!/usr/bin/pypy3",
        },
        "sum.py",
    ),
    "python-test-beside": Project(
        "python",
        "AC",
        in_folder({"solution.py": PY_ADD + PY_BODY, "test_solution.py": "import solution"}),
        "sum.py",
    ),
    "python-test-of-a-helper": Project(
        "python",
        "AC",
        in_folder(
            {
                "app.py": "from calc import add\n" + PY_BODY,
                "calc.py": PY_ADD,
                "test_calc.py": "import calc, app",
            }
        ),
        "app.py calc.py",
    ),
    "python-named-test": Project(
        "python", "AC", in_folder({"test.py": "from calc import add\n" + PY_BODY, "calc.py": PY_ADD})
    ),
    "go-comment": Project(
        "go", "AC", in_folder({"main.go": GO_MAIN, "calc.go": GO_ADD + "// func main() {}"})
    ),
    "rust-folder-module": Project(
        "rust",
        "AC",
        {"sum.rs": "pub(crate) mod add;\n" + RUST_BODY, "add/mod.rs": RUST_ADD + "// fn main() {}"},
    ),
    "pascal-uses-over-lines": Project(
        "pascal",
        "AC",
        {
            "sum.pas": "{ my implementation }\nprogram p; USES\n  Math,\n  Adder;\n" + PASCAL_BODY,
            "adder.pas": PASCAL_UNIT,
        },
    ),
}

READ_AGAIN = {
    "junit": Project(
        "java",
        "AC",
        in_folder({"Main.java": JAVA_MAIN, "Adder.java": JAVA_ADD, "AdderTest.java": JUNIT}),
        "Adder.java Main.java",
    ),
    "class-in-another-file": Project("java", "AC", {"Sum.java": JAVA_MAIN, "Tools.java": JAVA_ADD}),
    "class-twice": Project(
        "java", "AC", in_folder({"Main.java": JAVA_MAIN + JAVA_ADD, "Adder.java": JAVA_ADD}), "Main.java"
    ),
    "unit-test": Project("c", "AC", c_project(test_add=C_TEST), "add.c add.h main.c"),
    "test-framework": Project(
        "c",
        "AC",
        c_project(add_test='#include "test/frame.h"\nTEST(adds) { check(1); }')
        | in_folder(
            {
                "test/frame.h": "#define TEST(name) void name(void)\nvoid check(int);\n"
                "#ifdef WITH_MAIN\nvoid check(int ok) {}\nint main(void) {}\n#endif\n",
                "test/tests-main.c": '#define WITH_MAIN\n#include "frame.h"\n',
            }
        ),
        "add.c add.h main.c test/frame.h",
    ),
    "broken-scratch": Project("c", "AC", c_project(notes="int later( {"), "add.c add.h main.c"),
    "prototype-only": Project(
        "c", "AC", {"sum.c": C_BARE, "maths.c": C_ADD, "ranking.c": C_WHOLE}, "maths.c sum.c"
    ),
    "variable-only": Project(
        "c",
        "AC",
        {"sum.c": "extern int zero;\n" + C_WHOLE.replace("a + b", "a + b + zero"), "data.c": "int zero;"},
    ),
    "include-folder": Project(
        "c",
        "AC",
        in_folder({"src/main.c": C_MAIN, "src/add.c": C_ADD, "include/add.h": C_HEADER}),
        "add.h src/add.c src/main.c",
    ),
    "header-in-other-case": Project("c", "AC", {"sum.c": C_MAIN, "Add.h": C_ADD}, "add.h sum.c"),
    "windows-path": Project(
        "c",
        "AC",
        {"sum.c": C_MAIN.replace("add.h", "lib\\add.h"), "lib/add.h": C_ADD},
        "lib\\add.h sum.c",
    ),
    "functions-and-driver": Project("c", "AC", {"sum.c": C_ADD, "driver.c": C_BARE}),
    "method-elsewhere": Project(
        "cpp",
        "AC",
        {
            "sum.cpp": C_MAIN.replace("add(a", "maths::Adder().add(a"),
            "add.h": "namespace maths { struct Adder { int add(int, int); }; }",
            "body.cpp": '#include "add.h"\nint maths::Adder::add(int a, int b) { return a + b; }',
            "other.cpp": "struct Other { int add(); };\nint Other::add() { return 0; }",
        },
        "add.h body.cpp sum.cpp",
    ),
    "computed-import": Project(
        "python", "AC", {"sum.py": "name = 'calc'\nadd = __import__(name).add\n" + PY_BODY, "calc.py": PY_ADD}
    ),
    "import-from-above": Project(
        "python",
        "AC",
        in_folder({"src/main.py": "from src.calc import add\n" + PY_BODY, "src/calc.py": PY_ADD}),
        "main.py src/calc.py",
    ),
    "computed-require": Project(
        "javascript",
        "AC",
        {
            "sum.js": 'const fs = require("fs"), p = "./calc", { add } = require(p);\n' + JS_BODY,
            "calc.js": JS_ADD,
        },
    ),
    "go-function-elsewhere": Project("go", "AC", {"sum.go": GO_MAIN, "calc.go": GO_ADD}),
    "go-other-package": Project(
        "go",
        "AC",
        in_folder({"main.go": GO_MAIN, "calc.go": GO_ADD, "tools/x.go": "package tools\nfunc X() {}"}),
        "calc.go main.go",
    ),
    "pascal-include": Project(
        "pascal", "AC", {"sum.pas": "{$I calc.inc}\n" + PASCAL_BODY, "calc.inc": PASCAL_ADD}
    ),
    "helper-is-wrong": Project("c", "WA", {"sum.c": C_BARE, "maths.c": C_WRONG}),
    "helper-is-broken": Project("c", "CE", {"sum.c": C_BARE, "maths.c": C_ADD.replace(";", "")}),
}

THE_AUTHORS_FAULT = {
    "error-beside-a-draft": Project(
        "c", "CE", {"sum.c": C_WHOLE.replace("b;", "b"), "draft.c": C_WHOLE}, "sum.c"
    ),
    "open-comment-beside-a-draft": Project(
        "c", "CE", in_folder({"main.c": "/* " + C_WHOLE, "draft.c": C_WHOLE}), "sum.c"
    ),
    "function-only-in-a-draft": Project("c", "CE", {"sum.c": C_BARE, "draft.c": C_WHOLE}, "sum.c"),
    "function-only-in-a-c-draft": Project(
        "cpp", "CE", in_folder({"main.cpp": C_BARE, "draft.c": C_WHOLE}), "sum.cpp"
    ),
    "error-beside-a-spare-module": Project(
        "c", "CE", c_project(main=C_MAIN + "}", spare="int spare() { return 0; }")
    ),
    "error-in-a-needed-helper": Project("c", "CE", c_project(add=C_ADD.replace("}", ""))),
    "broken-own-abs": Project(
        "c",
        "CE",
        in_folder(
            {
                "main.c": "int abs(int);" + C_WHOLE.replace("a + b", "abs(a + b)"),
                "own.c": "int abs(int n) { ? }",
            }
        ),
    ),
    "variable-in-a-header": Project(
        "c", "CE", c_project(add='#include "add.h"\n' + C_ADD) | {"sum/add.h": C_HEADER + "int shared = 1;"}
    ),
    "absent-library": Project(
        "python", "RE", {"sum.py": "import absent", "draft.py": PY_ADD + PY_BODY}, "sum.py"
    ),
    "java-error-beside-a-draft": Project(
        "java",
        "CE",
        {
            "Sum.java": JAVA_MAIN.replace("in.nextInt(),", "typo,") + JAVA_ADD,
            "Old.java": JAVA_MAIN + JAVA_ADD,
        },
        "sum.java",
    ),
}

IN_DOUBT = {
    "two-helpers": Project("c", "pending", c_project(add=C_WRONG, add_new=C_ADD)),
    "two-helpers-left-out": Project("c", "pending", {"sum.c": C_BARE, "one.c": C_ADD, "two.c": C_WRONG}),
    "new-helper-is-broken": Project(
        "c", "pending", c_project(add_new="int add(int a, int b) return a + b; }")
    ),
    "helper-with-a-real-main": Project("c", "pending", c_project(add=C_ADD + C_SELF_TEST)),
    "helper-in-c": Project("cpp", "pending", in_folder({"main.cpp": C_BARE, "add.c": C_ADD})),
    "broken-main-beside-a-draft": Project(
        "c", "pending", in_folder({"final.c": C_WHOLE.replace("main(", "main "), "draft.c": C_WHOLE})
    ),
    "only-the-tester-starts": Project(
        "java",
        "pending",
        {
            "Sum.java": JAVA_ADD.replace("Adder", "Sum"),
            "SumTester.java": JAVA_MAIN.replace("Main", "SumTester").replace("Adder", "Sum"),
        },
    ),
    "misspelt-main": Project("c", "pending", {"sum.c": C_WHOLE.replace("main", "mian"), "draft.c": C_WHOLE}),
    "misspelt-main-in-a-folder": Project(
        "c", "pending", in_folder({"main.c": C_WHOLE.replace("main", "mian"), "draft.c": C_WHOLE})
    ),
    "two-modules": Project(
        "python",
        "pending",
        {
            "sum.py": "name = 'calc'\nadd = __import__(name).add\n" + PY_BODY,
            "a/calc.py": PY_ADD,
            "b/calc.py": "add = max",
        },
    ),
    "go-module": Project(
        "go",
        "pending",
        in_folder(
            {
                "main.go": GO_MAIN.replace('"fmt"', '("fmt"; "example/calc")').replace("add(", "calc.Add("),
                "calc/calc.go": GO_ADD.replace("main", "calc").replace("add", "Add"),
            }
        ),
    ),
    "cargo-library": Project(
        "rust", "pending", in_folder({"src/main.rs": RUST_BODY, "src/lib.rs": RUST_ADD})
    ),
}

PROJECTS = READ_AT_ONCE | THE_AUTHORS_FAULT | IN_DOUBT
PROJECTS |= {name: project._replace(is_reread=True) for name, project in READ_AGAIN.items()}

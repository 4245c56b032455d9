# The built-in languages. docs/languages.md and definition.py explain the keys.

c:
  name: C
  extensions: [.c]
  companions: [.h, .inc]
  package: gcc
  tool: [gcc, cc]
  libraries: [/usr/include, /usr/local/include]
  # The first two -f flags make Arm compute as x86 does. -fno-lto builds the same bytes sooner, as the linker
  # loads no plugin. The -Wno-error flags keep as warnings what GCC 14 and Clang 16 made errors.
  compile: >-
    {tool} -std=gnu17 -O2 -fsigned-char -ffp-contract=off -pipe -fno-lto -pthread -DONLINE_JUDGE -I. {shortcuts}
    -Wno-error=implicit-function-declaration -Wno-error=implicit-int -Wno-error=int-conversion
    -Wno-error=incompatible-pointer-types -o .program -x c {sources} -lm
  dialects: [-std=gnu17]
  fallbacks: true
  # A variable that was never set often holds an address. If that were random, so would the grade be.
  link: -no-pie
  keep: [.program]
  run: "{program}/.program"
  start_pattern: '\bmain\s*\((?![^()]{0,200}\)\s*;)' # not a call or a prototype
  probe: |
    #include <stdio.h>
    int main(void) { int a, b; if (scanf("%d %d", &a, &b) == 2) printf("%d\n", a + b); return 0; }

cpp:
  name: C++
  extensions: [.cpp, .cc, .cxx, .c++]
  companions: [.h, .hpp, .hh, .hxx, .inc, .inl, .ipp, .tpp]
  claims: {.C: '#\s*include\s*<(\w+|bits/stdc\+\+\.h)>|using\s+namespace'}
  package: g++
  tool: [g++, c++]
  libraries: [/usr/include, /usr/local/include]
  compile: >-
    {tool} -std=gnu++20 -O2 -fsigned-char -ffp-contract=off -pipe -fno-lto -pthread -DONLINE_JUDGE -I. {shortcuts}
    -o .program -x c++ {sources}
  # C++20 refuses `cin >> s + 1`, and a global named `numbers` or `ranges`, which g++ alone accepts.
  dialects: [-std=gnu++20, -std=gnu++17]
  fallbacks: true
  link: -no-pie
  header: bits/stdc++.h
  keep: [.program]
  run: "{program}/.program"
  start_pattern: '\bmain\s*\((?![^()]{0,200}\)\s*;)' # not a call or a prototype
  out_of_memory: 'std::bad_alloc'
  probe: |
    #include <iostream>
    int main() { int a, b; std::cin >> a >> b; std::cout << a + b << "\n"; }

python: &python
  name: Python
  extensions: [.py, .py3]
  lexer: python
  package: python3
  tool: ["{python}"]
  libraries: ["{root}/lib*/py*/*-packages", "{root}/local/lib*/py*/*-packages"]
  compile: >-
    {tool} -I -S -c "import sys; sys.tracebacklimit = 0;
    compile(open(sys.argv[1], 'rb').read(), sys.argv[1][2:], 'exec')" {entry}
  run: "{tool} -s -B {program}/{entry}"
  quick_run: "{tool} -S -s -B -c {quick_start} {program}/{entry}"
  # Leaves out `site`, which is most of Python's start, until a module is not found without it.
  quick_start: |
    def start(main):
        import _sitebuiltins, builtins, sys

        class LateSite:
            @staticmethod
            def find_spec(name, path=None, target=None):
                if path is None and name not in ("org", "nt", "msvcrt", "winreg", "_winapi"):
                    sys.meta_path.remove(LateSite)
                    import importlib.util, site
                    site.main()
                    return importlib.util.find_spec(name)

        sys.meta_path.append(LateSite)
        builtins.exit, builtins.quit = (_sitebuiltins.Quitter(name, "Ctrl-D") for name in ("exit", "quit"))
        del sys.argv[0], main["start"]
        main["__file__"] = path = sys.argv[0]
        sys.path[0] = path.rpartition("/")[0]
        with open(path, "rb") as source:
            return compile(source.read(), path, "exec")

    # With globals of its own: LateSite would keep the program's alive until its output is closed.
    exec(type(start)(start.__code__, {"__builtins__": __builtins__})(globals()))
  env: {PYTHONUTF8: 1, PYTHONHASHSEED: 0, OPENBLAS_NUM_THREADS: 1}
  start_pattern: '__name__\s*=='
  out_of_memory: '(?m)^(\S+\.\w*)?MemoryError\b'
  thread_died: 'Exception in thread |Exception ignored in thread (\d+ )?started by'
  needs_utf8: true
  kit: true
  probe: |
    print(sum(map(int, input().split())))

pypy:
  <<: *python
  name: PyPy
  extensions: [.pypy]
  claims: {.py: '\A#!.*pypy'}
  package: pypy3
  tool: [pypy3]
  locate: '{tool} -S -c "import sys; print(sys.executable)"'
  env: {PYTHONUTF8: 1, PYTHONHASHSEED: 0, PYPY_GC_NURSERY: 4MB}
  allowance_mb: 64
  quick_run:

java:
  name: Java
  extensions: [.java]
  package: default-jdk-headless
  tool: [javac]
  locate: "{tool} -J-XshowSettings:properties -version"
  locate_pattern: 'java\.home = (.*)'
  expose: [/etc/java*, /etc/crypto-policies, /usr/share/crypto-policies, /usr/share/javazi*]
  compile: >-
    {tool} -J-XX:+UseSerialGC -J-XX:-UsePerfData -J-XX:TieredStopAtLevel=1 -J-Xmx700m -J-Xss64m
    {shortcuts} -encoding UTF-8 -proc:none -d . {sources}
  save_start: -J-XX:ArchiveClassesAtExit=compiler.start
  load_start: -J-XX:SharedArchiveFile={program}/compiler.start
  keep: ["*.class"]
  # The young generation is added to the heap, so that one array may fill the problem's limit.
  run: >-
    {root}/bin/java -XX:+UseSerialGC -XX:-UsePerfData -XX:ActiveProcessorCount=2 -Xmn8m -Xmx{memory_mb+8}m
    -Xss{stack_mb}m -Dfile.encoding=UTF-8 -Djava.io.tmpdir=. -DONLINE_JUDGE=true -cp {program} {main}
  naming: java
  start_pattern: '\bvoid\s+main\s*\('
  out_of_memory: 'java\.lang\.OutOfMemoryError'
  uncaught: '(?m)Exception in thread "main"|^Error: (Could not find or load main|Main method)'
  thread_died: 'Exception in thread "|thrown from the UncaughtExceptionHandler'
  allowance_mb: 80
  jars:
    junit4: [/usr/share/java/junit4.jar, /usr/share/java/hamcrest.jar]
    junit5:
      - /usr/share/java/junit-jupiter-api.jar
      - /usr/share/java/junit-jupiter-engine.jar
      - /usr/share/java/junit-jupiter-params.jar
      - /usr/share/java/junit-platform-commons.jar
      - /usr/share/java/junit-platform-engine.jar
      - /usr/share/java/junit-platform-launcher.jar
      - /usr/share/java/apiguardian-api.jar
      - /usr/share/java/opentest4j.jar
      - /usr/share/java/univocity-parsers.jar
    libassertj-core-java: [/usr/share/java/assertj-core.jar, /usr/share/java/byte-buddy.jar]
    libhamcrest-java: [/usr/share/java/hamcrest.jar]
  needs_utf8: true
  probe: |
    public class Sum {
        public static void main(String[] args) {
            java.util.Scanner in = new java.util.Scanner(System.in);
            System.out.println(in.nextInt() + in.nextInt());
        }
    }

javascript:
  name: JavaScript
  extensions: [.js, .mjs, .cjs]
  package: nodejs
  tool: [node, nodejs]
  locate: "{tool} -p process.execPath"
  expose: [/usr/share/nodejs]
  compile: "{tool} --check {entry}"
  run: >-
    {tool} --max-old-space-size={memory_mb+8} --max-semi-space-size=4 --stack-size={stack_kb}
    {program}/{entry}
  env: {OPENSSL_CONF: /dev/null, UV_USE_IO_URING: 0}
  out_of_memory: 'heap out of memory|Array buffer allocation failed|Fatal JavaScript (out of memory|invalid size)'
  uncaught: '(?m)^Node\.js v\d'
  allowance_mb: 64
  needs_utf8: true
  probe: |
    const [a, b] = require("fs").readFileSync("/dev/stdin", "utf8").split(" ").map(Number);
    console.log(a + b);

rust:
  name: Rust
  extensions: [.rs]
  package: rustc
  tool: [rustc]
  locate: "{tool} --print sysroot"
  compile: "{tool} --edition 2021 -O -C strip=symbols --cfg online_judge --crate-name program -o program {entry}"
  dialects: [--edition 2021, --edition 2024, --edition 2015]
  compile_memory_mb: 3072 # rustc holds a static array in memory twice
  keep: [program]
  run: "{program}/program"
  start_pattern: '\bfn\s+main\s*\('
  out_of_memory: 'memory allocation of \d+ bytes failed'
  uncaught: "thread 'main'.{0,200} panicked at"
  thread_died: "thread '(?!main').{0,200} panicked at"
  needs_utf8: true
  probe: |
    fn main() {
        let mut line = String::new();
        std::io::stdin().read_line(&mut line).unwrap();
        println!("{}", line.split_whitespace().map(|n| n.parse::<i32>().unwrap()).sum::<i32>());
    }

go:
  name: Go
  extensions: [.go]
  package: golang-go
  tool: [go]
  locate: "{tool} env GOROOT"
  version: "{tool} version"
  expose: [/usr/share/go-*]
  compile: "{tool} build -buildmode=exe -p 2 -ldflags=-s -o .program {sources}"
  # From Go 1.20 on, a build compiles the parts of the standard library that its cache lacks.
  compile_time_s: 60
  warm_up: |
    package main
    import (
        _ "bufio"; _ "bytes"; _ "container/heap"; _ "container/list"; _ "fmt"; _ "io/ioutil"; _ "math"
        _ "math/big"; _ "math/rand"; _ "os"; _ "sort"; _ "strconv"; _ "strings"
    )
    func main() {}
  keep: [.program]
  run: "{program}/.program"
  env:
    {GOROOT: "{root}", GOCACHE: "{scratch}/.cache", GO111MODULE: "off", GOTOOLCHAIN: local, CGO_ENABLED: 0,
     GOMAXPROCS: 1, GOMEMLIMIT: "{soft_memory_mb}MiB"}
  start_pattern: '\bfunc\s+main\s*\('
  out_of_memory: 'runtime: out of memory'
  uncaught: '(?m)^goroutine \d+ \['
  needs_utf8: true
  probe: |
    package main
    import "fmt"
    func main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(a + b) }

pascal:
  name: Pascal
  extensions: [.pas, .pp, .lpr, .dpr]
  companions: [.inc]
  lexer: delphi
  package: fp-compiler
  tool: [fpc]
  version: "{tool} -iW"
  expose: [/etc/fpc*.cfg]
  libraries: ["{root}/lib*/fpc/*/units/*", "{root}/lib/*/fpc/*/units/*"]
  compile: "{tool} -Mfpc -O2 -XS -l- -v0ewn -dONLINE_JUDGE -FE. -oprogram {entry}"
  dialects: [-Mfpc, -Mobjfpc, -Mdelphi]
  keep: [program]
  run: "{program}/program"
  start_pattern: '(?i)\A(?![\s\S]*\bimplementation\b)'
  out_of_memory: 'Runtime error 203|EOutOfMemory'
  uncaught: 'Runtime error \d+ at |An unhandled exception occurred'
  probe: |
    var a, b: longint;
    begin read(a, b); writeln(a + b) end.

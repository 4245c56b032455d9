# What works on a student's own computer and not here. A lost score is flagged with the first row that fits.
#
#   error      a pattern on one line of the errors; its first group is {name}
#   undefined  names, of which the compiler or the linker misses one; it is {name}
#   warning    a pattern on the compiler's output, where the program was built
#   source     a pattern on the source, without comments; beside one of the above, both must fit
#   languages  default: all
#   kind       of the flag; default: compiler-habit
#
# Compilers differ in their quotation marks, so a dot stands for one.

- kind: other-language
  error: '\.c:\d+:\d+: fatal error: .?(iostream|cstdio|cstdlib|cstring|cmath|vector|string|algorithm|bits/stdc\+\+\.h)[:'']'
  says: >-
    The program is C++ in a .c file, and was compiled as C. To grade it as C++, put `PATH: {problem}.cpp`
    under `files:` in course.yaml, with the file's path as PATH.

# Headers and modules

- kind: missing-library
  error: '(?i)fatal error: .?((?:stdafx|pch|targetver|tchar|intrin|crtdbg)\.h)\b'
  says: The program needs {name}, a header of Visual Studio's projects.
- kind: missing-library
  error: '(?i)fatal error: .?((?:conio|windows|dos|graphics|process|io|direct|alloc|mem)\.h)\b'
  says: >-
    The program needs {name}, a header that only compilers for Windows or DOS have, such as Dev-C++ and Turbo
    C.
- kind: missing-library
  error: 'fatal error: .?((?:[iof]+stream|iomanip|strstream)\.h)\b'
  says: The program needs {name}, an old header from before standard C++, as in Turbo C++.
- kind: missing-library
  error: '(?i)fatal error: .?((?-i:(?=[\w./+]*[A-Z\\]))(?:(?:std(?:io|lib|bool)|math|string|ctype|time|limits)\.h|bits.stdc\+\+\.h|iostream|vector|algorithm))[:'']'
  says: The program needs {name}. Only Windows and macOS overlook a capital or a backslash in a header's name.
- kind: missing-library
  error: 'fatal error: .?(format|print|flat_map|flat_set|generator|mdspan|stdfloat|stdbit\.h|stdckdint\.h)[:'']'
  says: >-
    The program needs {name}, a standard header that is newer than this machine's compiler. GCC 15 has more of
    these headers.
- kind: missing-library
  error: 'fatal error: ''?([\w./+-]{1,80})(?:: No such file|'' file not found)'
  says: &not-found The program needs {name}, which is neither installed here nor among its files.
- kind: missing-library
  error: "No module named '([\\w.]{1,80})'"
  says: *not-found
- error: '(?i)Can.t find unit (windows|wincrt|graph|graphabc|forms|system\.\w+)\b'
  says: The program uses the unit {name}, from Delphi, Turbo Pascal or PascalABC.NET on Windows.

- kind: pasted-characters
  error: "invalid non-printable character U\\+|invalid character '[\u2013\u2018\u2019\u201c\u201d]'\
    |error: stray .\\\\(?:302|342). in program\
    |error: extended character [\xa0\u2013\u2018\u2019\u201c\u201d] is not valid"
  says: The program holds invisible or typographic characters, probably pasted from a document or a web page.

# Other compilers' C and C++

- error: 'main. must return .int'
  source: '\bvoid\s+main\b'
  says: The program has `void main`, which Visual C++ and Turbo C++ accept. Standard C++ needs `int main`.
- undefined: >-
    \w{0,3}(scanf|printf)_s (gets|fopen|freopen|getenv|tmpfile|qsort|localtime|ctime|_itoa)_s
    (str|wcs|mem)\w+_s errno_t _countof
  says: The program uses {name}, one of Visual C++'s "secure" additions to the C library.
- error: '\b(__?int(?:8|16|32|64)|__forceinline|__declspec|__cdecl|__stdcall|_tmain|_TCHAR)\b'
  says: The program uses {name}, a word that only compilers for Windows know, such as Visual C++ and MinGW.
- undefined: >-
    _?u?[il](64)?toa _atoi64 _?str(rev|lwr|upr|n?icmp|cmpi|n?set) _strdup _?getche? _?kbhit _?putch _sleep Sleep
    _?flushall _(get|put)char_nolock __(min|max) _setmode SetConsole\w+
  says: The program uses {name}, which the C library has only on Windows, as in Visual C++, MinGW and Dev-C++.
- undefined: clrscr gotoxy textcolor textbackground cprintf delay randomize
  says: The program uses {name}, a function of Turbo C.
- error: 'undefined reference to .(min|max).$'
  says: The program uses {name} without defining it. Visual C++ and Turbo C have it in stdlib.h.
- undefined: strlcpy strlcat arc4random(_uniform)? fpurge getprogname
  says: The program uses {name}, from the C library of macOS.
- error: 'expected .\(. before .each'
  says: The program has a `for each` loop, which only Visual C++ accepts.
- error: 'ISO C\+\+ forbids declaration of .(\w+). with no type'
  says: The program declares {name} with no type, which Turbo C++ and Visual C++ 6 treat as int.
- error: 'extra qualification'
  says: The program repeats a class's name inside the class, as in `int A::f()`, which Visual C++ accepts.
- error: '(?:cannot bind non-const lvalue reference .* to an rvalue|non-const lvalue reference .* a temporary)'
  says: The program passes a temporary value to a reference that is not const, which Visual C++ accepts.
- error: 'need .typename. before|missing .typename. prior'
  says: The program leaves out `typename` in a template, which Visual C++ accepts.
- error: 'no matching \w+ for .*std::exception(?:::exception\(|.$)'
  says: The program gives std::exception a message, which only Visual C++ accepts.
- kind: other-language
  error: '\.c:\d+:\d+: error: (?:.*use .struct. (?:keyword|tag)|expected .;., .,. or .\). before .&. token|.(?:new|cin|cout). undeclared)'
  says: >-
    The program looks like C++ in a .c file. An editor that saves it as .cpp, such as Dev-C++, can build it.
    To grade it as C++, put `PATH: {problem}.cpp` under `files:` in course.yaml, with the file's path as PATH.
- error: 'variably modified .(\w+). at file scope'
  source: '\bconst\s[\w\s]{1,80}='
  says: The size of {name} is a variable. If that is `const`, Clang accepts it, as on macOS, and so does C++.
- undefined: gets
  says: The program uses gets, which C++14 removed and compilers for Windows still have.

# Other versions

- error: 'error: .*\[-W(implicit-function-declaration|implicit-int|int-conversion|incompatible-pointer-types|return-mismatch)\]'
  says: >-
    The program breaks a rule ({name}) that was only a warning before GCC 14. To allow that, add -fpermissive
    to your `compile` in languages.yaml.
- error: '(?:\.c|\.h):\d+:\d+: error: .*\b(constexpr|typeof_unqual|nullptr_t)\b'
  says: The program uses {name}, from C23, which this machine's compiler or your flags do not allow.
- error: '\.[ch]:\d+:\d+: error: expected .* before .:. token'
  source: '\benum\b\s*\w*\s*:'
  says: The program gives an enum a type, as in C23, which this machine's compiler or your flags do not allow.
- error: 'variable-sized object may not be initialized'
  source: '\]\s*=\s*\{\s*\}'
  says: >-
    The program clears an array with `= {{}}`, as in C23, which this machine's compiler or your flags do not
    allow.
- error: 'comparison object must be invocable as const'
  says: The comparison function of a set or map is not const, which older libraries overlook.
- error: 'ordered comparison of pointer with integer zero'
  says: The program compares a pointer with 0 by < or >, which GCC accepted before version 11.
- undefined: format println
  languages: [cpp]
  source: '\b(?:format|println)\s*\('
  says: >-
    The program uses std::{name}, which is newer than this machine's compiler or your flags. GCC 15 has it.
- error: '^(?!.*std::(?:__cxx11::)?(?:vector|list|deque|array)<).*member named .(contains)\b|.(zip|enumerate|adjacent|chunk|slide|to|fold_left). is not a member of .std::(?:views|ranges)'
  says: >-
    The program uses {name}, which may be from a newer C++ than this machine's compiler or your flags allow.
- error: 'expected identifier before .this\b'
  source: '\(\s*this\s+\w'
  says: >-
    The program declares `this` as a parameter, as in C++23, which this machine's compiler or your flags do
    not allow.
- error: '\.java:\d+: error: class, interface.* expected'
  source: '\bvoid\s+main\s*\(\s*\)'
  says: The program has `void main()` outside any class, which needs Java 25.
- error: '^symbol: +method ((?:get|add|remove)(?:First|Last)|reversed)\('
  source: 'List\b'
  says: The program calls {name}, which a List has only from Java 21 on.
- error: '\.java:\d+: error: .*(?:preview feature|not supported in -source)'
  says: The program uses a feature of a newer Java than this machine's.

# At run time

- languages: [java]
  source: '(?s)\bnew\s+(?:Scanner|InputStreamReader)\s*\(\s*System\.in\b(?=.*?\bnew\s+(?:Scanner|InputStreamReader)\s*\(\s*System\.in\b)'
  says: >-
    The program makes two Scanners, or readers, of System.in. That works with typed input, but here the first
    reader reads ahead and leaves no input for the second.
- error: 'NoSuchElementException|NullPointerException|NumberFormatException'
  source: '(?:\bfor\s*\([^{}]{0,200}|\b(?!main\b)[a-z]\w*\s*\([^{};]{0,200})\)[\w\s,]{0,60}\{[^{}]{0,400}?\bnew\s+(?:Scanner|InputStreamReader)\s*\(\s*System\.in\b'
  says: >-
    The program makes a new Scanner, or reader, of System.in in a loop or a method. If that happens twice, it
    works with typed input, but here the first reader reads ahead and leaves no input for the next.
- languages: [go]
  source: '(?s)\bbufio\.New\w+\(os\.Stdin(?=.*?\bbufio\.New\w+\(os\.Stdin)'
  says: >-
    The program makes two readers of os.Stdin. That works with typed input, but here the first reader reads
    ahead and leaves no input for the second.
- error: '_S_create_c_locale name not valid|locale\.Error: unsupported locale'
  says: The program asks for a locale by a name that this machine does not know, such as "rus" from Windows.
- error: 'HeadlessException|Can.t load library.*awt|Fontconfig head is null|TclError|\bSystem\.console\(\). is null'
  says: The program asks for a window or a terminal, but its input is on standard input.
- languages: [c, cpp]
  source: '(?m)^(?![ \t]*#).{0,200}?(%\d*I64[diux])'
  says: >-
    The program uses the format {name}, which means a 64-bit number only on Windows. The standard one is %lld.
- warning: >-
    implicit declaration of function .(ato(?:f|ll?)|strto(?:[df]|ld|u?ll?|k(?:_r)?)|strsep|getenv|bsearch|difftime|drand48)\b
  says: >-
    The program calls {name} without including its header, so the result is treated as an int. That may work
    with a 32-bit compiler, or where another header includes that one.
- warning: 'type defaults to .int. in declaration of .(\w+)'
  source: '\bauto\s+\w+\s*='
  says: >-
    The program declares {name} with `auto` alone. In C23 that takes the type of the value, but here it means
    int.
- languages: [cpp]
  warning: 'no return statement in function returning non-void|control reaches end of non-void function'
  says: >-
    One of the program's functions can end without the value that it should return. An unoptimised build often
    survives that, but here it can crash or loop for ever.
- languages: [c]
  error: '^exited with status'
  source: '\bvoid\s+main\b'
  says: The program has `void main`, as in Turbo C, so its exit status is a matter of chance.
- languages: [c, cpp]
  source: '\b(?:fflush|rewind)\s*\(\s*stdin\s*\)'
  says: >-
    The program calls fflush or rewind on stdin, which drops the rest of a typed line on Windows, but not
    here.

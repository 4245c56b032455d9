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
    It is C++ in a .c file, and was compiled as C. To grade it as C++, give its path the value {problem}.cpp
    under `files:` in course.yaml.

# Headers and modules

- kind: missing-library
  error: '(?i)fatal error: .?((?:stdafx|pch|targetver|tchar|intrin|crtdbg)\.h)\b'
  says: It needs {name}, a header of Visual Studio's projects.
- kind: missing-library
  error: '(?i)fatal error: .?((?:conio|windows|dos|graphics|process|io|direct|alloc|mem)\.h)\b'
  says: It needs {name}, a header that only compilers for Windows or DOS have, such as Dev-C++ and Turbo C.
- kind: missing-library
  error: 'fatal error: .?((?:[iof]+stream|iomanip|strstream)\.h)\b'
  says: It needs {name}, as Turbo C++ called that header before C++ had a standard.
- kind: missing-library
  error: '(?i)fatal error: .?((?-i:(?=[\w./+]*[A-Z\\]))(?:(?:std(?:io|lib|bool)|math|string|ctype|time|limits)\.h|bits.stdc\+\+\.h|iostream|vector|algorithm))[:'']'
  says: It needs {name}. Only Windows and macOS overlook a capital or a backslash in a header's name.
- kind: missing-library
  error: 'fatal error: .?(format|print|flat_map|flat_set|generator|mdspan|stdfloat|stdbit\.h|stdckdint\.h)[:'']'
  says: It needs {name}, a standard header that is newer than this machine's compiler. GCC 15 builds more.
- kind: missing-library
  error: 'fatal error: ''?([\w./+-]{1,80})(?:: No such file|'' file not found)'
  says: &not-found It needs {name}, which is neither installed here nor among its files.
- kind: missing-library
  error: "No module named '([\\w.]{1,80})'"
  says: *not-found
- error: '(?i)Can.t find unit (windows|wincrt|graph|graphabc|forms|system\.\w+)\b'
  says: It uses the unit {name}, from Delphi, Turbo Pascal or PascalABC.NET on Windows.

- kind: pasted-characters
  error: "invalid non-printable character U\\+|invalid character '[\u2013\u2018\u2019\u201c\u201d]'\
    |error: stray .\\\\(?:302|342). in program\
    |error: extended character [\xa0\u2013\u2018\u2019\u201c\u201d] is not valid"
  says: It holds invisible or typographic characters, as code copied from a document or a web page does.

# Other compilers' C and C++

- error: 'main. must return .int'
  source: '\bvoid\s+main\b'
  says: It has `void main`, which Visual C++ and Turbo C++ accept. Standard C++ needs `int main`.
- undefined: >-
    \w{0,3}(scanf|printf)_s (gets|fopen|freopen|getenv|tmpfile|qsort|localtime|ctime|_itoa)_s
    (str|wcs|mem)\w+_s errno_t _countof
  says: It uses {name}, one of Visual C++'s "secure" additions to the C library.
- error: '\b(__?int(?:8|16|32|64)|__forceinline|__declspec|__cdecl|__stdcall|_tmain|_TCHAR)\b'
  says: It uses {name}, a word that only compilers for Windows know, such as Visual C++ and MinGW.
- undefined: >-
    _?u?[il](64)?toa _atoi64 _?str(rev|lwr|upr|n?icmp|cmpi|n?set) _strdup _?getche? _?kbhit _?putch _sleep Sleep
    _?flushall _(get|put)char_nolock __(min|max) _setmode SetConsole\w+
  says: It uses {name}, which the C library has only on Windows, as in Visual C++, MinGW and Dev-C++.
- undefined: clrscr gotoxy textcolor textbackground cprintf delay randomize
  says: It uses {name}, a function of Turbo C.
- error: 'undefined reference to .(min|max).$'
  says: It uses {name} without defining it. Visual C++ and Turbo C have it in stdlib.h.
- undefined: strlcpy strlcat arc4random(_uniform)? fpurge getprogname
  says: It uses {name}, from the C library of macOS.
- error: 'expected .\(. before .each'
  says: It has a `for each` loop, which only Visual C++ accepts.
- error: 'ISO C\+\+ forbids declaration of .(\w+). with no type'
  says: It declares {name} with no type, which Turbo C++ and Visual C++ 6 take for int.
- error: 'extra qualification'
  says: It repeats a class's name inside the class, as in `int A::f()`, which Visual C++ accepts.
- error: '(?:cannot bind non-const lvalue reference .* to an rvalue|non-const lvalue reference .* a temporary)'
  says: It passes a temporary value to a reference that is not const, which Visual C++ accepts.
- error: 'need .typename. before|missing .typename. prior'
  says: It leaves out `typename` in a template, which Visual C++ accepts.
- error: 'no matching \w+ for .*std::exception(?:::exception\(|.$)'
  says: It gives std::exception a message, which only Visual C++ accepts.
- kind: other-language
  error: '\.c:\d+:\d+: error: (?:.*use .struct. (?:keyword|tag)|expected .;., .,. or .\). before .&. token|.(?:new|cin|cout). undeclared)'
  says: >-
    It looks like C++ in a .c file, which builds where an editor saves it as .cpp, as Dev-C++ does. To grade it
    as C++, give its path the value {problem}.cpp under `files:` in course.yaml.
- error: 'variably modified .(\w+). at file scope'
  source: '\bconst\s[\w\s]{1,80}='
  says: The size of {name} is a variable. If that is `const`, Clang accepts it, as on macOS, and so does C++.
- undefined: gets
  says: It uses gets, which C++14 removed and compilers for Windows still have.

# Other versions

- error: 'error: .*\[-W(implicit-function-declaration|implicit-int|int-conversion|incompatible-pointer-types|return-mismatch)\]'
  says: >-
    It breaks a rule ({name}) that was only a warning before GCC 14. To allow that, add -fpermissive to your
    `compile` in languages.yaml.
- error: '(?:\.c|\.h):\d+:\d+: error: .*\b(constexpr|typeof_unqual|nullptr_t)\b'
  says: It uses {name}, from C23, which this machine's compiler or your flags do not allow.
- error: '\.[ch]:\d+:\d+: error: expected .* before .:. token'
  source: '\benum\b\s*\w*\s*:'
  says: It gives an enum a type, as in C23, which this machine's compiler or your flags do not allow.
- error: 'variable-sized object may not be initialized'
  source: '\]\s*=\s*\{\s*\}'
  says: It clears an array with `= {{}}`, as in C23, which this machine's compiler or your flags do not allow.
- error: 'comparison object must be invocable as const'
  says: The comparison of its set or map is not const, which older libraries overlook.
- error: 'ordered comparison of pointer with integer zero'
  says: It compares a pointer with 0 by < or >, which GCC accepted before version 11.
- undefined: format println
  languages: [cpp]
  source: '\b(?:format|println)\s*\('
  says: It uses std::{name}, which is newer than this machine's compiler or your flags. GCC 15 has it.
- error: '^(?!.*std::(?:__cxx11::)?(?:vector|list|deque|array)<).*member named .(contains)\b|.(zip|enumerate|adjacent|chunk|slide|to|fold_left). is not a member of .std::(?:views|ranges)'
  says: It uses {name}, which may be from a newer C++ than this machine's compiler or your flags allow.
- error: 'expected identifier before .this\b'
  source: '\(\s*this\s+\w'
  says: It declares `this` as a parameter, as in C++23, which this machine's compiler or your flags do not allow.
- error: '\.java:\d+: error: class, interface.* expected'
  source: '\bvoid\s+main\s*\(\s*\)'
  says: It has `void main()` outside any class, which needs Java 25.
- error: '^symbol: +method ((?:get|add|remove)(?:First|Last)|reversed)\('
  source: 'List\b'
  says: It calls {name}, which a List has only from Java 21 on.
- error: '\.java:\d+: error: .*(?:preview feature|not supported in -source)'
  says: It uses a feature of a newer Java than this machine's.

# At run time

- languages: [java]
  source: '(?s)\bnew\s+(?:Scanner|InputStreamReader)\s*\(\s*System\.in\b(?=.*?\bnew\s+(?:Scanner|InputStreamReader)\s*\(\s*System\.in\b)'
  says: >-
    It makes two Scanners, or readers, of System.in. That works with typed input, but here the first reads
    ahead and leaves the second nothing.
- error: 'NoSuchElementException|NullPointerException|NumberFormatException'
  source: '(?:\bfor\s*\([^{}]{0,200}|\b(?!main\b)[a-z]\w*\s*\([^{};]{0,200})\)[\w\s,]{0,60}\{[^{}]{0,400}?\bnew\s+(?:Scanner|InputStreamReader)\s*\(\s*System\.in\b'
  says: >-
    It makes a new Scanner, or reader, of System.in in a loop or a method. If that happens twice, it works with
    typed input, but here the first reads ahead and leaves the next nothing.
- languages: [go]
  source: '(?s)\bbufio\.New\w+\(os\.Stdin(?=.*?\bbufio\.New\w+\(os\.Stdin)'
  says: >-
    It makes two readers of os.Stdin. That works with typed input, but here the first reads ahead and leaves
    the second nothing.
- error: '_S_create_c_locale name not valid|locale\.Error: unsupported locale'
  says: It asks for a locale by a name that this machine does not know, such as "rus" from Windows.
- error: 'HeadlessException|Can.t load library.*awt|Fontconfig head is null|TclError|\bSystem\.console\(\). is null'
  says: It asks for a window or a terminal, but its input is on standard input.
- languages: [c, cpp]
  source: '(?m)^(?![ \t]*#).{0,200}?(%\d*I64[diux])'
  says: It uses the format {name}, which means a 64-bit number only on Windows. The standard one is %lld.
- warning: >-
    implicit declaration of function .(ato(?:f|ll?)|strto(?:[df]|ld|u?ll?|k(?:_r)?)|strsep|getenv|bsearch|difftime|drand48)\b
  says: >-
    It calls {name} without including its header, so the result is taken for an int. That may work with a
    32-bit compiler, or where another header includes that one.
- warning: 'type defaults to .int. in declaration of .(\w+)'
  source: '\bauto\s+\w+\s*='
  says: It declares {name} with `auto` alone. In C23 that takes the type of the value, but here it means int.
- languages: [cpp]
  warning: 'no return statement in function returning non-void|control reaches end of non-void function'
  says: >-
    One of its functions can end without the value that it should return. An unoptimised build often survives
    that, but here it can crash or loop for ever.
- languages: [c]
  error: '^exited with status'
  source: '\bvoid\s+main\b'
  says: It has `void main`, as in Turbo C, so its exit status is a matter of chance.
- languages: [c, cpp]
  source: '\b(?:fflush|rewind)\s*\(\s*stdin\s*\)'
  says: It calls fflush or rewind on stdin, which drops the rest of a typed line on Windows, but not here.

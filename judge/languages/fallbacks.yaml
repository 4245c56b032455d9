# What to try when C or C++ does not compile, so that a grade depends on neither the machine's compiler nor
# the student's. Nothing is tried unless the errors call for it, so a plain mistake costs no further compile.
#
#   dialects  in place of the usual one, in this order
#   flags     added to the command
#   headers   included, if an error names one of their names: libraries differ in what they include by the way
#   renamed   names that only some libraries take, given a suffix if the program has its own; so are
#             the names of the headers above that it does not include
#
# `error` is a pattern on the errors and the lines that they quote; `source` must be in the program too.
# Compilers differ in their quotation marks, so a dot stands for one.

c:
  dialects:
    -std=gnu2x:
      # 1'000'000 is read as 1 and a character constant.
      error: '\b(constexpr|typeof_unqual|static_assert|thread_local|nullptr_t)\b|\d''\d{3}|before .\\x(3\d){3}'
  flags:
    # Errors from GCC 14 on. Older versions refuse these two options, so they cannot be in `compile`.
    -Wno-error=return-mismatch: {error: '\[-Wreturn-mismatch'}
    -Wno-error=declaration-missing-parameter-type: {error: '\[-Wdeclaration-missing-parameter-type'}
    -Dnullptr=((void*)0): {error: '.nullptr. undeclared|undeclared identifier .nullptr\b'}
    -include stdalign.h: {error: '\balign(as|of) *\('}
    # As GCC before 10 and Visual C++ do: a variable defined in a header, and a plain `inline`.
    -fcommon: {error: 'multiple definition of .(?!main\b)'}
    -fgnu89-inline: {error: undefined reference, source: '\binline\b'}
  headers:
    assert.h: static_assert
    limits.h: INT_MAX INT_MIN UINT_MAX LONG_MAX LONG_MIN LLONG_MAX LLONG_MIN ULLONG_MAX CHAR_BIT
    stdbool.h: bool true false
    stdint.h: &stdint >-
      u?int(_fast|_least)?\d+_t u?int(max|ptr)_t U?INT(\d+|MAX|PTR)_(MAX|MIN|C) SIZE_MAX
  renamed:
    - &posix >-
      [jy][01n] gamma index rindex random srandom getline getdelim getw putw select link unlink pipe read write
      sync nice pause sleep access alarm dup fork kill wait timezone daylight finite drem significand exp10
      strdup strndup strsep stpcpy strnlen bzero bcopy bcmp ffs basename dprintf valloc uint ulong ushort key_t
      id_t round trunc log2 exp2 cbrt remainder nan fmin fmax fadd fsub fmul fdiv dadd

cpp:
  dialects:
    -std=gnu++23:
      error: >-
        member named .(contains\w*|\w+_range|and_then|or_else|transform|resize_and_overwrite)\b|member
        of .std\b|in namespace .std\b|.std::(views|ranges)::\w+. has not|error:
        .(println|expected|unexpected|flat_\w+|mdspan|to_underlying|unreachable|byteswap). (was|does)|\bprint\("|\b(views|ranges)::
    -std=gnu++14: {error: 'is ambiguous|C\+\+17|invocable as const'}
    -std=gnu++11: {error: '\bgets\b'}
    -std=gnu++98:
      error: "is ambiguous|make_pair *<|pointer and integer.*\\n.*'\\\\0'\
        |(convert|operand types are) .std::(basic_)?[io]f?stream\\b.*(bool|int).( in|\\))"
  flags:
    # GCC 15 finds these in a template that is never used.
    -Wno-template-body: {error: '(has no member|read-only|discards qualifiers).*\[-Wtemplate-body'}
    -Wno-narrowing: {error: '\[-W(c\+\+11-)?narrowing'}
    # `#pragma GCC target` above the headers breaks GCC 13's and 14's std::allocator.
    -include bits/allocator.h: {error: 'allocator.*target specific option mismatch'}
  headers:
    algorithm: >-
      (stable_|partial_)?sort reverse unique rotate (random_)?shuffle (min|max|minmax)_element nth_element minmax
      (count|find|remove|replace|copy)(_if)? fill(_n)? (all|any|none)_of for_each transform generate merge clamp
      (next|prev|is)_permutation binary_search (lower|upper)_bound equal_range (make|push|pop|sort)_heap is_sorted
      set_(union|intersection|(symmetric_)?difference) (stable_)?partition inplace_merge adjacent_find __gcd
    array: array to_array
    bit: popcount bit_(cast|width|ceil|floor) count[lr]_(zero|one) has_single_bit rot[lr]
    bitset: bitset
    cassert: assert
    cctype: is(alnum|alpha|digit|lower|upper|space|punct) to(lower|upper)
    cfloat: (FLT|L?DBL)_(MAX|MIN|EPSILON)
    charconv: (from|to)_chars
    climits: U?(INT|LONG|LLONG|SHRT|CHAR)_(MAX|MIN) CHAR_BIT
    cmath: >-
      (sqrt|cbrt|pow|fabs|floor|ceil|l?l?round|trunc|fmod|exp|log|log2|log10|hypot|a?sin|a?cos|a?tan|atan2)[fl]?
      fmin fmax isnan isinf M_PI INFINITY
    cstddef: byte NULL size_t ptrdiff_t
    cstdint: *stdint
    cstdio: s?n?printf fprintf [fs]?scanf getchar putchar puts fgets freopen fopen stdin stdout stderr EOF
    cstdlib: l?l?abs s?rand RAND_MAX ato(i|l|ll|f) exit (m|c|re)alloc free qsort system EXIT_(SUCCESS|FAILURE)
    cstring: mem(set|cpy|move|cmp) str(len|n?cmp|n?cpy|n?cat|r?chr|str|tok)
    ctime: time clock CLOCKS_PER_SEC
    functional: function bind greater
    iomanip: set(w|precision|fill) quoted
    iterator: (back_|front_)?inserter [io]stream_iterator
    limits: numeric_limits
    memory: (unique|shared|weak)_ptr make_(unique|shared)
    numbers: numbers
    numeric: accumulate iota gcd lcm partial_sum
    optional: optional nullopt
    span: span
    sstream: "[io]?stringstream (__cxx11::)?basic_[io]?stringstream"
    stdexcept: (runtime|logic|overflow|length|domain)_error out_of_range invalid_argument
    string: string to_string sto(i|l|ll|d) getline
    tuple: tuple make_tuple tie ignore apply
    unordered_map: unordered_map
    utility: exchange as_const
    vector: vector
  renamed:
    - *posix
    - >-
      data size ssize empty byte gcd lcm clamp sample reduce apply visit any optional variant invoke exchange
      beta array tuple tie ignore get function ratio numbers ranges views span format identity midpoint lerp
      popcount rotl rotr endian bit_width erase chrono quoted hash rank next prev begin end move ref

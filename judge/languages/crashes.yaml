# How each runtime reports a crash, and what that means in a beginner's words.
#
#   error           where the report starts; its group `detail` is shown with the finding
#   frame           a file and a line of the call stack, but not of the language's library
#   innermost_last  the frames come before the error
#   last_error      of several errors the last counts, and not the first
#   causes          the first row whose pattern is in the report; its first group is {name}
#
# {name} becomes a space and the name, or nothing. A sentence must read well both ways.

- languages: [c, cpp]
  error: >-
    ^(?:==\d+==ERROR: (?=Addr)|\S+:\d+:\d+: (?=runtime error: )|judge: |(?=Error: attempt to |terminate called after |.*: Assertion .* failed))(?P<detail>.*?)(?: on (?:unknown )?address 0x.*| \(pc 0x.*)?$
  frame: '^ +#\d+ 0x\S+ in .*? (?!/usr/|\.\./)(?:\S*/)?([^\s/]+):(\d{1,9})(?::\d+)?$'
  causes:
    - code: reads-past-end
      pattern: \Ajudge. reads past the end
      says: >-
        It keeps reading after the input has ended. The loop must also stop at the end of the input (`EOF`),
        which may come with no newline before it.
    - code: never-ends
      pattern: \Ajudge. still running
      says: >-
        It was running this line when it was stopped. A loop around it, or around its call, never ends or is too slow.
    - code: endless-recursion
      pattern: '\A.*AddressSanitizer: stack-overflow(?s:.*)#40 '
      says: &recursion A function calls itself too deeply. Check that the recursion stops.
    - code: stack-overflow
      pattern: '\A.*AddressSanitizer: stack-overflow'
      says: Its local arrays are too large for the memory that it may use.
    - code: unterminated-string
      pattern: '\A.*-buffer-overflow.*\nREAD .*\n +#0 .* in (?:__interceptor_)?(?:printf_common|puts|fputs|strlen)\b'
      says: It reads past the array of a string that was never filled, or has no `'\0'` at its end.
    - code: out-of-bounds
      pattern: >-
        \A.*stack-buffer-(?:ov|und)erflow(?s:.*?)'(\w+)'.*<== Memory|\A.*global-buffer-overflow(?s:.*?)variable '(\w+)'|\A.*(?:-buffer-(?:ov|und)erflow|runtime error: index |with insufficient space)
      says: It reads or writes outside the array{name}. Check the index and the array's size.
    - code: out-of-bounds
      pattern: '\A.*(?:container-overflow|attempt to (?:subscript|access an element|dereference)|Assertion .(?:__n <|__pos <|!(?:this->)?empty|_Nm))|\A.*std::out_of_range'
      says: It uses an element that its container does not have. Check the index, and whether the container is empty.
    - code: bad-array-size
      pattern: '\A.*(?:variable length array bound|std::(?:length_error|bad_array_new_length)|negative-size-param)'
      says: It makes an array whose size is zero, negative or far too large. Check that the size is read first.
    - code: division-by-zero
      pattern: '\A.*(?:division by zero|AddressSanitizer: FPE)'
      says: &division It divides by zero, or takes a remainder by zero.
    - code: overflow
      pattern: '\A.*(?:signed integer overflow|cannot be represented in type|shift exponent|left shift of)'
      says: &overflow A number becomes too large for its type.
    - code: null-pointer
      pattern: '\A.*null pointer|\A.*SEGV on unknown address 0x0+ '
      says: It uses a null pointer.
    - code: use-after-free
      pattern: '\A.*heap-use-after-free'
      says: It uses memory that it has freed.
    - code: use-after-free
      pattern: '\A.*stack-use-after-'
      says: It uses a pointer to a local variable after that variable's function or block has ended.
    - code: bad-free
      pattern: '\A.*(?:double-free|attempting free|alloc-dealloc-mismatch|new-delete-type-mismatch)'
      says: It frees memory twice, or not in the way that it was allocated.
    - code: overlapping-copy
      pattern: '\A.*-param-overlap'
      says: It copies a string or an array onto itself. Where the two overlap, use `memmove`.
    - code: missing-return
      pattern: '\A.*end of a value-returning function'
      says: A function ends without returning its value.
    - code: uninitialised
      pattern: '\A.*is not a valid value for type'
      says: It uses a variable that was never given a value.
    - code: bad-pointer
      pattern: '\A.*(?:AddressSanitizer: (?!ABRT|ILL|out-of-memory|allocator|requested|failed)|misaligned address)'
      says: It uses a pointer that points nowhere, or an index that is far outside its array.
    - code: library-misuse
      pattern: '\AError: |\A/usr/.*Assertion '
      says: It uses a container or an iterator in a way that the library forbids.
    - code: assertion
      pattern: '\A.*: Assertion '
      says: &assertion One of its own assertions fails.
    - code: exception
      pattern: "\\Aterminate called after throwing an instance of '(?:std::)?(\\w*)"
      says: &exception It ends with the uncaught exception{name}.
    - code: undefined-behaviour
      pattern: '\A.*runtime error: '
      says: It does something whose result the language leaves undefined.

- languages: [python, pypy]
  error: '^(?:  \S.*\n(?:    .*\n){0,20}|E   )(?P<detail>[A-Za-z_][\w.]*(?:: .*)?)$'
  frame: '^ +File "([^/<"][^"]*)", line (\d{1,9})|^([^/\s<][^\s:]*):(\d{1,9}): '
  innermost_last: true
  last_error: true
  causes:
    - code: out-of-bounds
      pattern: ^(IndexError)
      says: &index It uses an index that is outside its list, array or string, which raises the error{name}.
    - code: missing-key
      pattern: ^(KeyError)
      says: It looks up a key that is not in the dictionary, which raises the error{name}.
    - code: division-by-zero
      pattern: ^(ZeroDivisionError)
      says: &divides It divides by zero, or takes a remainder by zero, which raises the error{name}.
    - code: endless-recursion
      pattern: ^(RecursionError)
      says: &recurses A function calls itself too deeply, which raises the error{name}. Check that the recursion stops.
    - code: reads-past-end
      pattern: ^(EOFError)
      says: &ended It reads more than the input holds, which raises the error{name}.
    - code: bad-number
      pattern: '^(ValueError): (?:invalid literal|could not convert)'
      says: &number It takes text for a number that is not one, which raises the error{name}. Check what each line holds.
    - code: wrong-count
      pattern: '^(ValueError): .* values to unpack'
      says: It unpacks more or fewer values than there are, which raises the error{name}.
    - code: uninitialised
      pattern: "UnboundLocalError: .*'(\\w+)'"
      says: It uses the variable{name} before giving it a value, which raises `UnboundLocalError`.
    - code: undefined-name
      pattern: "NameError: name '(\\w+)'"
      says: The name{name} is not defined here, which raises `NameError`. Check its spelling.
    - code: undefined-name
      pattern: "ImportError: cannot import name '(\\w+)'"
      says: The name{name} cannot be imported, as the file does not define it. Check its spelling.
    - code: null-pointer
      pattern: "(TypeError|AttributeError): .*'NoneType'"
      says: It uses `None` as a value, which raises the error{name}. A function with no `return` gives `None`.
    - code: wrong-type
      pattern: ^(TypeError)
      says: It gives a value of the wrong type, or the wrong number of values, which raises the error{name}.
    - code: missing-attribute
      pattern: "AttributeError: .* no attribute '(\\w+)'"
      says: An object lacks the method or attribute{name}, which raises `AttributeError`.
    - code: out-of-memory
      pattern: ^(MemoryError)
      says: &memory It asks for more memory than it may use, which raises the error{name}.
    - code: exception
      pattern: (\w+)(?::|$)
      says: *exception

- languages: [java]
  error: '(?:Exception in thread "[^"\n]*" |^Caused by: |^(?=\w+\.))(?P<detail>[\w.$]+(?:: .*)?)$(?=\n(?:.*\n){0,3}\tat )'
  last_error: true
  frame: '^\s+at (?!java\.\w+/|jdk\.)\S+\(([^\s:()]+):(\d{1,9})\)'
  causes:
    - {code: out-of-bounds, pattern: '\A.*?\.(\w*IndexOutOfBoundsException)', says: *index}
    - {code: division-by-zero, pattern: '\A.*?\.(ArithmeticException).* by zero', says: *divides}
    - {code: endless-recursion, pattern: '\A.*?\.(StackOverflowError)', says: *recurses}
    - {code: bad-number, pattern: '\A.*?\.(NumberFormatException|InputMismatchException)', says: *number}
    - {code: reads-past-end, pattern: '\A.*?\.(NoSuchElementException).*\n.*Scanner', says: *ended}
    - {code: out-of-memory, pattern: '\A.*?\.(OutOfMemoryError)', says: *memory}
    - code: null-pointer
      pattern: '\A.*?\.(NullPointerException)'
      says: It uses `null` as an object, which raises the error{name}.
    - {code: exception, pattern: '(?m)\A(?:.*?" |Caused by: )?[\w.$]*?(\w+)(?::|$)', says: *exception}

- languages: [javascript]
  error: '^(?:Uncaught )?(?P<detail>\w*Error\b(?: \[\w+\])?(?:: .*)?)$'
  frame: '^ +at (?:.* \()?(?:file://)?(?!node:)([^\s:()]+):(\d{1,9}):\d+\)?(?: \{)?$'
  causes:
    - {code: endless-recursion, pattern: '\A(RangeError): Maximum call stack', says: *recurses}
    - code: null-pointer
      pattern: '\A(TypeError): .*\b(?:undefined|null)\b'
      says: It uses `undefined` or `null` as an object, which raises the error{name}.
    - code: undefined-name
      pattern: '\AReferenceError: (\w+) is not defined'
      says: The name{name} is not defined here, which raises `ReferenceError`. Check its spelling.
    - {code: exception, pattern: '(\w*Error)', says: *exception}

- languages: [rust]
  error: "^thread '[^']*'.*? (?P<detail>panicked at (?:.*:\\n)?.*|has overflowed its stack)"
  frame: '(?<![\w./-])(?!/)([\w./-]+\.rs):(\d{1,9}):\d'
  causes:
    - code: out-of-bounds
      pattern: index out of bounds|out of range for
      says: &outside It uses an index that is outside its array or string.
    - {code: division-by-zero, pattern: divide by zero|divisor of zero, says: *division}
    - {code: endless-recursion, pattern: overflowed its stack, says: *recursion}
    - {code: bad-number, pattern: 'Parse(?:Int|Float)Error', says: &parses It takes text for a number that is not one.}
    - {code: null-pointer, pattern: 'unwrap\(\). on a .None', says: 'It unwraps a `None`.'}
    - {code: assertion, pattern: assertion .*failed, says: *assertion}
    - {code: exception, pattern: '', says: &panics It panics.}

- languages: [go]
  error: '^(?P<detail>(?:panic|fatal error): .*)'
  frame: '^main\..*\n\t(\S+\.go):(\d{1,9})'
  causes:
    - {code: out-of-bounds, pattern: '\A.*out of range', says: *outside}
    - {code: division-by-zero, pattern: '\A.*divide by zero', says: *division}
    - {code: null-pointer, pattern: '\A.*nil (?:pointer|map)', says: 'It uses a pointer or a map that is `nil`.'}
    - {code: endless-recursion, pattern: '\A.*stack overflow', says: *recursion}
    - {code: exception, pattern: '', says: *panics}

- languages: [pascal]
  error: '^(?P<detail>Runtime error \d+|An unhandled exception occurred)'
  frame: 'line (?=\d{1,9} of (?:\S*/)?([^\s/]+))(\d+)'
  causes:
    - {code: out-of-bounds, pattern: error 201|ERangeError, says: An index or a value is outside its declared range.}
    - {code: division-by-zero, pattern: 'error 20[08]|EDivByZero|EZeroDivide', says: *division}
    - {code: overflow, pattern: error 215|EIntOverflow, says: *overflow}
    - {code: bad-number, pattern: error 106|EInOutError|EConvertError, says: *parses}
    - {code: endless-recursion, pattern: error 202|EStackOverflow, says: *recursion}
    - {code: bad-pointer, pattern: error 216|EAccessViolation, says: It uses a pointer that points nowhere.}
    - {code: exception, pattern: '', says: It ends with a runtime error.}

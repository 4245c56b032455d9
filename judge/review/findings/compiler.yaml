# What compilers say, in a beginner's words. Rows are as in languages/crashes.yaml.
# Compilers differ in their quotation marks, so a dot stands for one.

# How an error is written: by Rust, Pascal, Python, Node, and then GCC, Clang, javac and Go.
formats:
  - '^error(?:\[\w+\])?: (?P<said>.*)\n +--> (?P<file>[^:\n]+):(?P<line>\d{1,9})'
  - '^(?P<file>[^(\n]+)\((?P<line>\d{1,9})(?:,\d+)?\) (?:Error|Fatal): (?P<said>.*)'
  - '^ +File "(?P<file>[^"\n]+)", line (?P<line>\d{1,9})\n(?: .*\n){0,4}(?P<said>\w+Error: .*)'
  - '^(?P<file>[^:\n]+):(?P<line>\d{1,9})\n(?:.*\n){2,3}(?P<said>SyntaxError: .*)'
  - '^(?P<file>[^:\n]+):(?P<line>\d{1,9})(?::\d+)?: (?:(?:fatal )?error: )?(?!\s)(?P<said>.*)'

errors:
  - code: missing-semicolon
    pattern: '\A(?!.*at end of input)(?:expected (?:.,. or )?.;. (?:before|after|at)|.;. expected|expected .=., .,., .;.|Syntax error, ";" expected)'
    says: 'It does not compile: a `;` is missing on this line or just before it.'
  - code: unclosed-bracket
    pattern: '\A.*(?:(?:statement|.[})].) at end of input|reached end of file|was never closed|unclosed delimiter|Unexpected end of input)'
    says: 'It does not compile: a bracket or a brace is opened and never closed.'
  - code: undefined-name
    pattern: '\A.*?(\w+). was not declared.*did you mean .std::|\Ause of undeclared identifier .(\w+).; did you mean .std::'
    says: 'It does not compile: the name{name} needs `std::` before it.'
  - code: undefined-name
    pattern: >-
      \A(?:.(\w+). (?:undeclared|was not declared)|use of undeclared identifier .(\w+)|undefined: (\w+)|cannot find (?:value|function) .(\w+)|Identifier not found .(\w+)|cannot find symbol(?:\n.*){2}\n +symbol: +\w+ (\w+))
    says: 'It does not compile: the name{name} is not declared. Check its spelling, and declare it before this line.'
  - code: missing-header
    pattern: '\A.?([\w./+-]+)(?:: No such file|. file not found)'
    says: 'It does not compile: the header{name} is not on the grading machine. Check its spelling.'
  - code: indentation
    pattern: '\A(?:Indentation|Tab)Error'
    says: 'It does not compile: this line is not indented as its block needs, or tabs and spaces are mixed.'

# Integers of another width or sign that still print rightly.
harmless: >-
  format .%[\w.]+. expects argument of type .(?:(?:long )+(?:unsigned )?int|(?:unsigned )?int(?!., but argument \d+ has type .(?:long )+int.))., but argument \d+ has type .(?:size_t|.*size_type|(?:long |short |unsigned )*int.(?: \[|$))|format specifies type .[a-z ]*(?:int|long). but the argument has type .(?:unsigned|size_|int. )|format specifies type .long. but the argument has type .long long. 

# unless_line: it does not count on such a line of the source.
# leads: it explains a crash better than the crash does; if doubtful, only a crash on a line with its name.
# doubtful: it counts only if the failing test goes differently in another build.
warnings:
  - code: missing-address
    pattern: 'format .%\d*[a-zA-Z]*[^sn\W]. expects argument of type .[\w ]+\*., but argument \d+ has type .(?![^\[]*\*)|format specifies type .(?!char)[\w ]+\*. but the argument has type .[\w ]+. '
    says: '`scanf` needs the address of the variable. Put `&` before its name.'
    leads: true
  - code: uninitialised
    pattern: '^(?:variable )?.(\w+)\S* is (?:used )?uninitialized(?! whenever)'
    says: &unset It uses the variable{name} before giving it a value. A local variable does not start at 0.
    leads: true
  - code: uninitialised
    pattern: '^(?:variable )?.(\w+)\S* (?:may be (?:used )?uninitialized|is used uninitialized whenever)'
    says: *unset
    leads: true
    doubtful: true
  - code: wrong-format
    pattern: 'format .(%[\w.]+). expects argument of type .(?![\w ]+\*., but argument \d+ has type .(?![^\[]*\*))|format specifies type'
    says: The format{name} does not fit the type of the value that it is given.
    leads: true
  - code: wrong-format
    pattern: 'format .(%[\w.]+). expects a matching|more .%. conversions than'
    says: The format{name} is given no value.
    leads: true
  - code: wrong-format
    pattern: too many arguments for format|data argument not used
    says: It gives more values than the format has places for.
  - code: use-after-free
    pattern: '\[-Wreturn-(?:local-addr|stack-address)\]'
    says: It returns the address of a local variable, which no longer exists once the function has ended.
    leads: true
  - code: missing-return
    pattern: '(?:control reaches end of non-void|no return statement in function|non-void function does not return)'
    says: A function can end here without returning its value.
    doubtful: true
  - code: assignment-as-condition
    pattern: assignment used as truth value|result of an assignment as a condition
    says: This condition assigns with `=`. To compare, write `==`.
    unless_line: \b(?:while|for)\b
  - code: chained-comparison
    pattern: comparisons like .X<=Y<=Z|\[-Wbool-compare\]
    says: It compares the result of a comparison. For `a < b < c`, write `a < b && b < c`.
  - code: string-comparison
    pattern: comparison with string literal|comparison against a string literal
    says: It compares a string's address, and not its text. Use `strcmp`, or single quotes for one character.
  - code: pointer-as-number
    pattern: comparison between pointer and integer|\[-Wint-conversion\]
    says: It mixes up a number or a character with a pointer or a string.
  - code: character-constant
    pattern: '\[-Wmultichar\]|character constant too long'
    says: It has several characters between single quotes, which hold only one.
  - code: empty-body
    pattern: empty body in an .if|(?:if statement|for loop|while loop) has empty body
    says: A `;` straight after the condition ends the statement, so the condition does not control the lines after it.
  - code: constant-condition
    pattern: 'always (?:evaluates to )?(?:true|false).*\[-W(?:type-limits|tautological|logical-op)'
    says: This condition has the same result whatever the input.
  - code: endless-recursion
    pattern: '\[-Winfinite-recursion\]'
    says: This function calls itself on every path, so the recursion never stops.
  - code: out-of-bounds
    pattern: 'array (?:subscript|index) -?\d+ is (?:above|below|past|before)|\[-Waggressive-loop-optimizations\]'
    says: It reads or writes outside an array. Check the index and the array's size.
  - code: overflow
    pattern: 'integer overflow in expression|overflow in conversion|\[-Wshift-count-overflow\]'
    says: A number is too large for its type.
  - code: division-by-zero
    pattern: '\[-Wdiv(?:ision)?-by-zero\]'
    says: It divides by zero.
  - code: pointer-size
    pattern: '\[-Wsizeof-(?:array-argument|pointer-div|pointer-memaccess)\]'
    says: '`sizeof` gives the size of a pointer here, and not of the array.'
  - code: undefined-order
    pattern: '\[-W(?:sequence-point|unsequenced)\]'
    says: It changes a variable and uses it again in one expression, so the result is undefined.
    doubtful: true

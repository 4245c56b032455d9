"""What all of a problem's inputs have in common. Where there is no validator, a new input must keep it.

Each token gets a role, such as "the first number" or "an item of the list on line 2". An input then has
traits, such as "the list falls somewhere", and measures, such as its greatest item. A new input may have
only traits that some test has, and measures that lie between the tests'. To be too strict is safe.
"""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

Lines = list[list[str]]
Role = tuple[int, int]  # of its line, and within that line

_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}")
_DECIMAL = re.compile(r"-?[0-9]{1,18}\.([0-9]{1,18})")
_CLASSES = ((re.compile(r"[^\W\d_]"), "a"), (re.compile(r"\d"), "0"))
_MINUS = re.compile(r"(?<!\S)-(?=[0-9]+(\.[0-9]+)?(?!\S))")
_QUOTED = re.compile(r'"(?:\\.|[^"\\\n])*+"')
_LENGTH = "the length"
_ABOVE = " above "
_HEADER = 3  # the tokens, and the lines, in which a count may stand
_COMPARED = 8  # the roles that are compared with each other
_LAST = -1
_CHANCE_REPEATS = 3  # with so many repeats to expect and none seen, the items are distinct by rule


def split(text: str) -> Lines:
    return [line.split() for line in text.removesuffix("\n").split("\n")]


def number_in(token: str) -> int | float | None:
    return int(token) if _INTEGER.fullmatch(token) else float(token) if _DECIMAL.fullmatch(token) else None


def _counts(lines: Lines, header: int = _HEADER) -> dict[str, int]:
    """What the first numbers of an input may count."""
    tokens = list(itertools.islice(itertools.chain.from_iterable(lines), header))
    first = {f"number {at}": int(token) for at, token in enumerate(tokens, 1) if _INTEGER.fullmatch(token)}
    counts = dict(first)
    for (a, x), (b, y) in itertools.combinations_with_replacement(first.items(), 2):
        counts[f"{a} times {b}"] = x * y
        counts[f"{a} plus {b}"] = x + y if a != b else x * (x + 1) // 2
    return counts


def _sizes(lines: Lines) -> dict[str, int]:
    sizes = {"lines": len(lines), "tokens": sum(map(len, lines))}
    for row in (*range(min(_HEADER + 1, len(lines))), _LAST):
        sizes[f"tokens on line {row + 1 or 'last'}"] = len(lines[row])
        sizes[f"letters at the end of line {row + 1 or 'last'}"] = len("".join(lines[row][-1:]))
    return sizes


@dataclass(frozen=True, slots=True)
class _Count:
    """size = step * count + rest"""

    count: str
    size: str
    step: int
    rest: int


def _count_rules(inputs: Sequence[Lines]) -> list[_Count]:
    """With few tests, far-fetched rules would fit by chance, and hide that the true one is unknown."""
    header = 0
    for rows in zip(*inputs, strict=False):
        widths = set(map(len, rows))
        if len(widths) > 1:  # a list, which may start with its count
            header = header or _HEADER
            break
        header += widths.pop()
    seen = [(_counts(lines, min(header, _HEADER)), _sizes(lines)) for lines in inputs]
    rules = []
    for count, size, step in itertools.product(*seen[0], range(1, 7)):
        if all(count in counts and size in sizes for counts, sizes in seen):
            rests = {sizes[size] - step * counts[count] for counts, sizes in seen}
            varies = len({sizes[size] for _, sizes in seen}) > 1
            if varies and len(rests) == 1 and -1 <= min(rests) <= _HEADER + 1:
                rules.append(_Count(count, size, step, rests.pop()))
    return rules


def _kind(token: str) -> str:
    return "number" if number_in(token) is not None or token.isdecimal() else "word"


class Shape:
    def __init__(self, inputs: Sequence[bytes]) -> None:
        texts = [data.decode(errors="replace") for data in inputs]
        tests = [split(text) for text in texts]
        self._rules = _count_rules(tests)
        self._find_line_roles(tests)
        self._find_token_roles(tests)
        self._traits: set[str] = set()
        self._ranges: dict[str, tuple[float, float]] = {}
        words: dict[Role, list[str]] = defaultdict(list)
        expected_repeats: dict[Role, float] = defaultdict(float)
        for text, lines in zip(texts, tests, strict=True):
            roles = self._by_role(lines)
            self._traits.update(self._traits_of(text, lines, roles))
            for name, value in self._measures(lines, roles):
                low, high = self._ranges.get(name, (value, value))
                self._ranges[name] = min(low, value), max(high, value)
            for role, tokens in roles.items():
                words[role] += [token for token in tokens if _kind(token) == "word"]
                if numbers := [int(token) for token in tokens if _INTEGER.fullmatch(token)]:
                    pairs = len(numbers) * (len(numbers) - 1) / 2
                    expected_repeats[role] += pairs / (max(numbers) - min(numbers) + 1)
        for name, (low, high) in self._ranges.items():
            if name.startswith(_LENGTH) and low < high:  # where texts vary, a short one is allowed
                self._ranges[name] = min(low, 1), high
        # Words that keep coming back are commands or operators, and no others exist.
        self._vocabulary = {
            role: set(all) for role, all in words.items() if len(all) >= 2 * len(set(all)) > 0
        }
        self._traits.update(
            f"a repeat among {_name(role)}" for role in words if expected_repeats[role] < _CHANCE_REPEATS
        )
        # The first number seems to count something, but no rule says what.
        self.is_unknown = (
            not self._rules
            and len({sum(map(len, lines)) for lines in tests}) > 1
            and all(0 < _counts(lines).get("number 1", 0) < sum(map(len, lines)) for lines in tests)
        )

    def _find_line_roles(self, tests: Sequence[Lines]) -> None:
        """The first lines have a role each. The others take turns, and the last may be an end mark."""
        self._ends_alike = len({tuple(lines[-1]) for lines in tests}) == 1
        counted = next((rule for rule in self._rules if rule.size == "lines"), None)
        self._period = counted.step if counted else 1
        if len({len(lines) for lines in tests}) == 1:
            self._own_lines, self._ends_alike = min(len(tests[0]), 100), False
        else:
            self._own_lines = max(1, min(counted.rest, _HEADER)) if counted else 0

    def _line_role(self, row: int, lines: Lines) -> int:
        if self._ends_alike and row == len(lines) - 1:
            return _LAST
        return row if row < self._own_lines else self._own_lines + (row - self._own_lines) % self._period

    def _find_token_roles(self, tests: Sequence[Lines]) -> None:
        """For each role of a line: how many tokens have a role each or take turns, and any end mark."""
        rows: dict[int, Lines] = defaultdict(list)
        for lines in tests:
            for row, line in enumerate(lines):
                rows[self._line_role(row, lines)].append(line)
        self._columns: dict[int, tuple[int, int, bool]] = {}
        for role, lines in rows.items():
            if len({len(line) for line in lines}) == 1 and len(lines[0]) <= _COMPARED:
                self._columns[role] = len(lines[0]), 1, False
                continue
            rests = [rule.rest for rule in self._rules if role == 0 and rule.size == "tokens on line 1"]
            starts_with_count = all(line[:1] == [str(len(line) - 1)] for line in lines)
            starts_with_word = all(line and _kind(line[0]) == "word" for line in lines)
            own = max(1, min(rests[0], _HEADER)) if rests else int(starts_with_count or starts_with_word)
            periods = (
                period
                for period in (1, 2, 3)
                if len({(at % period, _kind(t)) for line in lines for at, t in enumerate(line[own:])})
                <= period
            )
            self._columns[role] = own, next(periods, 1), len({tuple(line[-1:]) for line in lines}) == 1

    def _by_role(self, lines: Lines) -> dict[Role, list[str]]:
        roles = defaultdict(list)
        for row, line in enumerate(lines):
            role = self._line_role(row, lines)
            own, period, ends_alike = self._columns.get(role, (0, 1, False))
            for at, token in enumerate(line):
                column = at if at < own else own + (at - own) % period
                roles[role, _LAST if ends_alike and at == len(line) - 1 else column].append(token)
        return roles

    def _measures(self, lines: Lines, roles: dict[Role, list[str]]) -> Iterator[tuple[str, float]]:
        yield "the number of lines", len(lines)
        yield "the number of tokens", sum(map(len, lines))
        for row, line in enumerate(lines):
            role = self._line_role(row, lines)
            yield f"the number of tokens on {_line_name(role)}", len(line)
            yield f"the length of {_line_name(role)}", len(" ".join(line))
            yield (
                f"the tokens left over on {_line_name(role)}",
                len(line) % self._columns.get(role, (0, 1))[1],
            )
        for place, tokens in roles.items():
            for token in set(tokens):
                if (value := number_in(token)) is None:
                    yield f"the length of {_name(place)}", len(token)
                else:
                    yield _name(place), value
                    yield f"the decimals of {_name(place)}", len(token.partition(".")[2])

    def _traits_of(self, text: str, lines: Lines, roles: dict[Role, list[str]]) -> Iterator[str]:
        yield from _text_traits(text)
        end_marks = {token for (row, at), tokens in roles.items() if _LAST in (row, at) for token in tokens}
        numbers: dict[Role, list[float]] = {}
        for role, tokens in roles.items():
            yield from (f"a {kind} as {_name(role)}" for kind in set(map(_kind, tokens)))
            if _LAST not in role and end_marks.intersection(tokens):
                yield f"the end mark as {_name(role)}"
            if _LAST in role:
                yield f"{' '.join(tokens[:_COMPARED])} as {_name(role)}"
            if len(set(tokens)) < len(tokens):
                yield f"a repeat among {_name(role)}"
            values = [value for value in map(number_in, tokens) if value is not None]
            if len(values) == len(tokens):
                numbers[role] = values
                steps = {b > a for a, b in itertools.pairwise(values) if a != b}
                yield from (f"a {'rise' if up else 'fall'} among {_name(role)}" for up in steps)
        for a, b in itertools.permutations(sorted(numbers)[:_COMPARED], 2):
            if a[0] == b[0] and len(numbers[a]) == len(numbers[b]):  # side by side on their lines
                pairs = list(zip(numbers[a], numbers[b], strict=True))
                if len(pairs) > 1 and any(x == y for x, y in pairs):
                    yield f"{_name(a)} equal to {_name(b)}"
            else:
                pairs = [(max(numbers[a]), max(numbers[b]))]
            if any(x > y for x, y in pairs):
                yield _name(a) + _ABOVE + _name(b)
        for a, b in itertools.combinations(sorted(roles)[:_COMPARED], 2):
            if not (a in numbers and b in numbers) and len(roles[a][0]) != len(roles[b][0]):
                yield f"{_name(a)} and {_name(b)} of different lengths"
        for row, line in enumerate(lines):
            name = _line_name(self._line_role(row, lines))
            before = lines[row - 1][:1] if row else []
            if line[:1] != [str(len(line) - 1)]:
                yield f"{name} not starting with its count"
            if before != [str(len(line))]:
                yield f"{name} not counted by the line before"

    def _differences(self, data: bytes) -> Iterator[tuple[str, bool]]:
        """Each with whether it is a matter of degree: a number or a size out of its range or order."""
        if self.is_unknown:
            yield "the layout of the tests is not understood", False
        text = data.decode(errors="replace")
        lines = split(text)
        counts, sizes = _counts(lines), _sizes(lines)
        for rule in self._rules:
            if rule.count not in counts or sizes.get(rule.size) != rule.step * counts[rule.count] + rule.rest:
                yield f"{rule.count} does not match the {rule.size}", False
        roles = self._by_role(lines)
        for name, value in self._measures(lines, roles):
            if name not in self._ranges:
                yield f"no test has {name.removeprefix('the length of ')} in this form", False
                continue
            low, high = self._ranges[name]
            if not low <= value <= high:
                seen = f"from {low} to {high}" if low < high else f"always {low}"
                yield f"{name} is {value} (in the tests, {seen})", low < high or name.startswith(_LENGTH)
        for role, words in self._vocabulary.items():
            for token in roles.get(role, ()):
                if _kind(token) == "word" and token not in words:
                    yield f"no test has {token} as {_name(role)}", False
        for trait in self._traits_of(text, lines, roles):
            if trait not in self._traits:
                yield f"no test has {trait}", _ABOVE in trait

    def refusal(self, data: bytes) -> str:
        """Something that sets an input apart from all the tests. Empty if nothing does."""
        return next(self._differences(data), ("",))[0]

    def differences(self, data: bytes) -> list[str]:
        """Lengths come last, since they mostly follow from the rest."""
        texts = dict.fromkeys(text for text, _ in self._differences(data))
        return sorted(texts, key=lambda text: text.startswith(_LENGTH))

    def is_near(self, data: bytes) -> bool:
        """Whether it has the tests' layout and rules, whatever its ranges."""
        return all(is_degree for _, is_degree in self._differences(data))


def _text_traits(text: str) -> Iterator[str]:
    """Which signs stand next to which: that covers blank lines, double spaces, quotes and escapes."""
    classes = _MINUS.sub("", text)  # a number's sign is a matter of its range
    for pattern, letter in _CLASSES:
        classes = pattern.sub(letter, classes)
    yield f"{classes[:1]!r} at its start"
    yield f"{classes[-1:]!r} at its end"
    yield from (f"{a + b!r} in it" for a, b in set(itertools.pairwise(classes)))
    letters = {"a capital letter": text != text.lower(), "a small letter": text != text.upper()}
    yield from (name for name, present in letters.items() if present)
    if text.count('"') % 2:
        yield "an open quotation"
    if '"' in text:  # an escaped mark closes nothing, so it is not enough to count them
        yield from (f"{sign!r} outside quotations" for sign in set(_QUOTED.sub("", classes)))
    for left, right in ("()", "[]", "{}"):
        depths = [
            0,
            *itertools.accumulate((sign == left) - (sign == right) for sign in text if sign in left + right),
        ]
        if depths[-1] or min(depths) < 0:
            yield f"an unmatched {left} or {right}"


def _line_name(role: int) -> str:
    return "the last line" if role == _LAST else f"line {role + 1}"


def _name(role: Role) -> str:
    return f"{'the last token' if role[1] == _LAST else f'token {role[1] + 1}'} of {_line_name(role[0])}"

"""Characters as LaTeX takes them. It drops one that its font lacks without an error, even a ≤."""

import re
import unicodedata

_SPECIAL = {
    **{sign: f"\\{sign}" for sign in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
}
_GREEK = """
alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi chi psi
omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega
"""
_OPERATORS = """
le ge ne approx equiv times div cdot cdot pm to leftarrow leftrightarrow Rightarrow Leftrightarrow uparrow
downarrow infty in notin subseteq cup cap oplus land lor neg sum surd lfloor rfloor lceil rceil
"""
_SYMBOLS = {
    **{
        sign: f"\\{name} "
        for signs, names in (
            ("αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ", _GREEK),
            ("≤≥≠≈≡×÷·⋅±→←↔⇒⇔↑↓∞∈∉⊆∪∩⊕∧∨¬∑√⌊⌋⌈⌉", _OPERATORS),
        )
        for sign, name in zip(signs, names.split(), strict=True)
    },
    "−": "-",
}
_MATHEMATICAL = re.compile(f"(?P<raised>[⁰¹²³⁴-⁻ⁿⁱ]+)|(?P<lowered>[₀-₋ᵢⱼₖₙ]+)|[{''.join(_SYMBOLS)}]")
_NOT_LATIN = re.compile("[^\0-\u017f\u0218-\u021b\u1ea0-\u1ef9–—‘’‚“”„†•…€]")


def _symbol(found: re.Match[str]) -> str:
    if not found.lastgroup:
        return _SYMBOLS[found[0]]
    plain = unicodedata.normalize("NFKC", found[0]).replace("−", "-")
    return f"{{}}{'^' if found.lastgroup == 'raised' else '_'}{{{plain}}}"


def escaped(text: str) -> str:
    text = "".join(_SPECIAL.get(character, character) for character in text)
    # Greek words stay words: the problem may have no statement in another script.
    return _MATHEMATICAL.sub(
        lambda found: found[0] if _is_in_word(found) else f"\\({_symbol(found).strip()}\\)", text
    )


def _is_in_word(found: re.Match[str]) -> bool:
    beside = (
        found.string[max(0, found.start() - 1) : found.start()] + found.string[found.end() : found.end() + 1]
    )
    return bool(re.match("[\u0370-\u03ff]", found[0]) and re.search("[\u0370-\u03ff]", beside))


def formula(latex: str) -> str:
    r"""`\lt` and `\gt` are known to browsers' typesetters alone."""
    latex = re.sub(r"\\([lg])t(?![a-zA-Z])", lambda found: "<" if found[1] == "l" else ">", latex)
    if r"\text" in latex:  # where a symbol may stand outside the mathematics
        return _MATHEMATICAL.sub(lambda found: f"\\ensuremath{{{_symbol(found)}}}", latex)
    return _MATHEMATICAL.sub(_symbol, latex)


def unprintable(text: str) -> list[str]:
    return list(dict.fromkeys(_NOT_LATIN.findall(text)))

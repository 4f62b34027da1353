"""Any text, in the letters and signs that pdfLaTeX has without packages or font settings."""

import re
import unicodedata


def _pairs(text: str) -> dict[str, str]:
    return {pair[0]: pair[1:] for pair in text.split()}


SIGNS = _pairs(
    r"""α\alpha β\beta γ\gamma δ\delta ε\varepsilon ϵ\epsilon ζ\zeta η\eta θ\theta ι\iota κ\kappa
    λ\lambda μ\mu µ\mu ν\nu ξ\xi π\pi ρ\rho σ\sigma ς\varsigma τ\tau υ\upsilon φ\varphi ϕ\phi χ\chi
    ψ\psi ω\omega Γ\Gamma Δ\Delta Θ\Theta Λ\Lambda Ξ\Xi Π\Pi Σ\Sigma Υ\Upsilon Φ\Phi Ψ\Psi Ω\Omega
    ≈\approx ×\times ·\cdot ±\pm ≤\leq ≥\geq ≠\neq ∝\propto ¬\lnot ∧\land ∨\lor ∩\cap ∪\cup ⊥\perp
    ⫫\perp\!\!\!\perp ∣\mid │\mid →\rightarrow ←\leftarrow ⇒\Rightarrow ∈\in ∅\emptyset ∞\infty
    …\ldots ⟨\langle ⟩\rangle ∑\sum ∏\prod ✓\checkmark ✗\times −- °{}^\circ ²{}^2 ³{}^3"""
)
_LETTERS = {
    **_pairs(
        r"""\\textbackslash{} {\{ }\} $\$ &\& #\# %\% _\_ ^\textasciicircum{} ~\ensuremath{\sim}
        <\textless{} >\textgreater{} |\textbar{} "\texttt{\char34} `\texttt{\char18} [{[} ]{]}
        ß\ss{} æ\ae{} Æ\AE{} œ\oe{} Œ\OE{} ø\o{} Ø\O{} ł\l{} Ł\L{} ı\i{} –{--} —{---} ‘{`} ’{'}
        “{``} ”{''} οo ΑA ΒB ΕE ΖZ ΗH ΙI ΚK ΜM ΝN ΟO ΡP ΤT ΧX"""
    ),
    **{sign: f"\\ensuremath{{{command}}}" for sign, command in SIGNS.items()},
    **dict.fromkeys("\n\t\xa0", " "),
}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327",
        "`'^~=u.\"rHvdc",
        strict=True,
    )
)
_UNBROKEN = 24  # A longer word or number may break across lines.


def escaped(text: str) -> str:
    """For text mode. A letter that the standard fonts lack is shown by its code: `[U+96E8]`."""
    words = unicodedata.normalize("NFC", text).split(" ")
    return " ".join("\\allowbreak{}".join(map(_piece, pieces(word))) for word in words)


def pieces(word: str) -> list[str]:
    """The word whole or, if it could be wider than a line can spare, in short pieces."""
    if printed_width(word) <= _UNBROKEN:
        return [word]
    size = 8 if word.isascii() and word.isprintable() else 1
    return [word[start : start + size] for start in range(0, len(word), size)]


def typewritten(text: str) -> str:
    """For the typewriter font, which has all of ASCII in place. Each space keeps its width."""
    words = unicodedata.normalize("NFC", text).replace("\t", " ").split(" ")
    typed = [["".join(map(_typed, piece)) for piece in pieces(word)] for word in words]
    return "\\ ".join("\\allowbreak%\n{}".join(word) for word in typed)


def printed_width(text: str) -> int:
    """About how many ordinary letters wide the text prints."""
    broad = len(re.findall("[A-Zmw%#&@<>]", text)) + text.count("W") + text.count("M")
    return len(text) + broad // 2 + 9 * _piece(text).count("{[}U+")


def _piece(text: str) -> str:
    """Two hyphens or apostrophes must not become one sign."""
    return re.sub(r"(?<!\{)([-'])(?=\1)", r"\1{}", "".join(map(_letter, text)))


def _typed(letter: str) -> str:
    return f"{{\\char{ord(letter)}}}" if letter in '\\{}$&#%_^~<>|"`' else _letter(letter)


def _letter(letter: str) -> str:
    if letter in _LETTERS:
        return _LETTERS[letter]
    if " " <= letter <= "~":
        return letter
    base, *accents = list(unicodedata.normalize("NFD", letter))
    if len(accents) == 1 and accents[0] in _ACCENTS and (base.isascii() or base in _LETTERS):
        return f"\\{_ACCENTS[accents[0]]}{{{_letter(base)}}}"
    return f"{{[}}U+{ord(letter):04X}{{]}}"

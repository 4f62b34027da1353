"""The usual slips of someone who types from a book, each with its fix."""

import re
import unicodedata

from problog_lite.errors import Fix, Position, Span

DECIMAL_COMMA = "This looks like a decimal comma. Write a decimal point, as in 0.5."
# As a product, 0·55 and 12·5% would make no sense.
RAISED_POINT = re.compile(r"(?<![\w.])(?:0[·⋅][0-9]+(?![.0-9])|[0-9]+[·⋅][0-9]+ ?%)")
WORDS_AFTER_PERCENT = "Here % means percent, so no words may follow it. Start a comment with #."
_SLASHES = "// starts a comment only at the start of a line. Use # here."
_ARC = "An arc is written A -> B."
_LABEL = "A label ends with a colon and has no spaces, as in q1: P(A | B)."
RUN_ON = "A statement ends with its line. To run on, put the whole of it inside brackets."

# Each pattern is searched for in the text around the place of an error, where ▸ marks that place.
_IN_LINES = (
    (r"[1-9][0-9]*(?:▸,|,▸)[0-9]{3}\b", "A number holds no commas. Write 50000, or 0.5."),
    (r"[0-9](?:▸,|,▸)[0-9]|using .*[0-9],[0-9]+ ▸[0-9]", DECIMAL_COMMA),
    (r"▸%|%\s*▸[^\W\d]", WORDS_AFTER_PERCENT),
    (r"▸//|/▸/", _SLASHES),
    (r"^\(?\w{1,3}(?:▸\)|\)\s*▸)\s*[PIp][(\[]|^\w+ ▸\w+:", _LABEL),
    (r"=[^=]*▸[,;]?\s*Pr?[(\[].*=", "Put each statement on a line of its own."),
    (r"[)\]]\s*▸(?:x\s*)?(?:Pr?[(\[]|\()", "Write * between factors, as in P(A) * P(B | A)."),
    (
        r"[=*+-].*(?:[\w)]\s*▸\(|[0-9)]▸[^\W\d]|\bp\s*\([^()]*▸)",
        "Write * between the factors of a product, as in 2*p*(1 - p).",
    ),
    (r"\)\s*=\s*[({]?[0-9./]+▸,|=\s*<[^>]*\s▸[0-9.]", "A whole row is written <0.3, 0.4, 0.3>."),
    (r"\)\s*(?:▸[:≈]|=▸=|▸[0-9.])", "Write = before the number, as in P(A) = 0.3."),
    (r"\w▸(?:['’′]|\^c\b)", 'For "not A", write ~A. A name with a prime needs quotes: "A\'".'),
    (r"P[(\[][^()]*▸/", 'The sign for "given" is an upright bar, as in P(A | B).'),
    (r"P[(\[][^()]*▸(?:\^|v\b|\+)", "Join events with a comma, `and` or `or`."),
    (r"P[(\[].*(?:->|→).*▸", 'P(...) holds no arrow. For "B given A", write P(B | A).'),
    (r"^[a-z]\w+▸\(", "To ask about an atom, write P(path(a, c))."),
    (r"▸-->", _ARC),
    (r"^\w+\s+▸.*\|.*⊥̸|⊥▸̸", "Ask with ⊥. The answer says whether it holds."),
    (r"\w▸-[^\W\d]", 'A name with a hyphen needs quotes, as in "very-low".'),
    (
        r"(?:[(\[{,|]|^\w+\s)\s*[^\W\d]\w*\s+▸[^\W\d]",
        'Put a comma between names, or quotes around one name with spaces: "Wet grass".',
    ),
    (r"^▸[*/×·=]|[-+*/×·]\s*▸$", RUN_ON),
)
# These are matched with the start of a statement that was taken for a clause, and is not one.
_IN_CLAUSES = (
    (r"//", _SLASHES),
    (r"=", RUN_ON),
    (r".*(?::-|<-).*<=", "In a clause, `at most` is written =<."),
    (
        r"\w+(?:\s*(?:->|<-)\s*\w+){2,}\s*$",
        "Arcs point to the right. A -> C <- B is written A, B -> C, and A <- C -> B is C -> A, B.",
    ),
    (r"\w+\s*(?:<-\s*\w+\s*$|←|⟶|⇒|=>|- >)", _ARC),
    (r"\w+\s*(?:=|∈|in)\s*\{", "Values are declared with `var`, as in var Grade {a, b, c}."),
    (
        r"\w+\s*=\s*[\w./]+\s*$",
        "This is not a statement. Write P(A) = 0.3, `observe A = true`, or after a question, "
        "`where p = 0.3`.",
    ),
    (r"(?i:end)\s*$", "This `end` closes no `table` or `joint`."),
    (
        r"(?:[-+~¬]?\w+[ \t,|]+)+[0-9]*\.[0-9]+[ \t]*$",
        "This looks like a row of a table. Start the block with a line such as: table P(A | B)",
    ),
    (
        r"(?:observe|forget|blanket|dist|map|why|rebuild|separators)\([^\n.]*\)\s*$",
        "Write this question with a space, and no brackets, as in: observe A, B",
    ),
)
_REACH = 120


def line_hint(before: str, after: str) -> str | None:
    """The fix for a line that cannot be read past the end of `before`."""
    around = f"{before[-_REACH:]}▸{after[:_REACH]}"
    return lookalike_hint(after[:1]) or next(
        (hint for pattern, hint in _IN_LINES if re.search(pattern, around)), None
    )


def clause_hint(text: str) -> str | None:
    """The fix for a text that cannot be read as a clause, if it seems not to be meant as one."""
    line = text[:_REACH].partition("\n")[0]
    return next((hint for pattern, hint in _IN_CLAUSES if re.match(pattern, line)), None)


def lookalike_hint(text: str) -> str | None:
    """The fix for a power, a fraction or a wide sign that was pasted as one special character."""
    for letter in "" if text.isascii() else text:
        if unicodedata.decomposition(letter).startswith("<super>"):
            return "Write a power with ^, as in p^2 or 10^-3."
        if plain := _plain_spelling(letter):
            return f"Type {plain} in place of {letter}."
    return None


def slip_fix(place: Position) -> Fix | None:
    """The edit for a wide sign or a decimal comma that a parser stopped at, where it is certain."""
    before, after = place.line_text[: place.column - 1], place.line_text[place.column - 1 :]
    span = Span(place, place.offset + 1)
    if re.search(r"=\s*0$", before[-_REACH:]) and re.match(r",[0-9]+(?![0-9.,])", after):
        return Fix(span, ".")
    plain = _plain_spelling(after[0]) if after else None
    # A fraction must stand alone: `1½` is not 11/2, nor is `p^½` p^1/2.
    is_alone = before.rstrip().endswith(("=", "<", ",")) and after[1:].lstrip()[:1] in ",>#"
    return Fix(span, plain) if plain and (len(plain) == 1 or is_alone) else None


def _plain_spelling(letter: str) -> str | None:
    if not unicodedata.decomposition(letter).startswith(("<fraction>", "<wide>")):
        return None
    return unicodedata.normalize("NFKC", letter).replace("⁄", "/")

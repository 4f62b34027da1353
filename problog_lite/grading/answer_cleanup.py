"""Undo what keyboards, word processors and spreadsheets do to an answer before it is marked."""

import re

from problog_lite.grading.answer_key import Shape
from problog_lite.grading.answer_parser import FRACTIONS
from problog_lite.grading.submission import Medium
from problog_lite.language.hints import RAISED_POINT

_SIGNS = str.maketrans(
    {"½": " 1/2", "¼": " 1/4", "¾": " 3/4", "⅓": " 1/3", "⅔": " 2/3", "⁄": "/", "∕": "/"}
    | {chr(0xFF00 + code): chr(0x20 + code) for code in range(1, 0x5F)}  # Full-width forms.
    | dict.fromkeys("\u200b\u200e\u200f\u2060\ufeff", "")
)
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
_MONTH = (
    r"(?:jan|ene|gen|f[eé][bv]|m[aä]r|mrz|mrt|a[pbv]r|ma[iyjg]|mei|ju[nli]|giu|lug|aug|ago|ao[uû]"
    r"|se[pt]|o[ckut]t|nov|d[eéi][cz])[^\W\d]{0,6}\.?"
)
_DATE = re.compile(
    rf"(?i)(?:[0-9]{{1,2}}[-./ ]{{0,2}}{_MONTH}(?:[-./ ]{{1,2}}[0-9]{{2,4}})?"
    rf"|{_MONTH}[-./ ]?[0-9]{{1,4}}(?:, [0-9]{{4}})?"
    r"|[0-9]{1,2}([-./])[0-9]{1,2}\1(?:[0-9]{2}){1,2}|[0-9]{4}([-./])[0-9]{1,2}\2[0-9]{1,2}"
    r"|[0-9]{1,2}[月월] ?[0-9]{1,2}[日일])(?:[ T][0-9:.]+(?: ?[AP]M|Z)?)?"
)
_DAY_NUMBER = re.compile(r"4[0-9]{4}")  # How a date from 2009 to 2036 shows in a cell of numbers.
_SPREADSHEET_ERROR = re.compile(r"#{3,}|#[A-Z/0]{3,8}[!?]?|Err:[0-9]+")
_DECIMAL_COMMA = re.compile(r"(?<=[0-9]),(?=[0-9])|^,(?=[0-9])")
_THOUSANDS = r"(?<![0-9.,])[1-9][0-9]{{0,2}}(?:[{}][0-9]{{3}})+(?![0-9.,]|\s*%|[eE])"


def normalized(text: str) -> str:
    if not text.isascii():
        text = re.sub("⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+", lambda m: f"^{m[0].translate(_RAISED)}", text)
        text = RAISED_POINT.sub(lambda m: re.sub("[·⋅]", ".", m[0]), text.translate(_SIGNS))
    text = " ".join(text.split())
    # People write '7/10 or ="7/10" to keep a spreadsheet from making a date of it.
    if wrapped := re.fullmatch(r"""=?"([^"]*)"|'([^']*)|= ?(.*)|\$([^$]*)\$|`([^`]*)`""", text):
        text = wrapped[wrapped.lastindex or 0].strip()
    text = re.sub(r"(?<=[0-9]) ?[xX] ?(?=10\^)", "*", text)
    return re.sub(r"^0 (?=[0-9]+/[0-9]+$)|(?<=[^.]) ?[.;]$", "", text)


def spreadsheet_damage(text: str, shape: Shape) -> str:
    """What a spreadsheet has done to this cell, if the answer is lost."""
    if _SPREADSHEET_ERROR.fullmatch(text):
        return "The spreadsheet shows an error here, in place of what was typed."
    if _DATE.fullmatch(text) or (shape == "number" and _DAY_NUMBER.fullmatch(text)):
        return "This looks like a date, which a spreadsheet may have made of a fraction."
    return ""


def number_readings(text: str, shape: Shape, medium: Medium) -> list[str]:
    """The text with decimal points and no thousands separators: both ways, if it is ambiguous."""
    if shape == "words" or FRACTIONS.fullmatch(text):
        return [text]
    if shape == "numbers" or text[:1] in "<[{⟨":
        has_other_separator = re.search(r";|[\s:=]", text) and "." not in text
        is_lone = medium == "spreadsheet with decimal commas" and re.fullmatch("0,[0-9]+", text)
        return [_DECIMAL_COMMA.sub(".", text) if has_other_separator or is_lone else text]
    signs = ",." if medium == "spreadsheet with decimal commas" or shape == "count" else ","
    thousands = re.compile(_THOUSANDS.format(signs))
    whole = thousands.sub(lambda number: re.sub("[,.]", "", number[0]), text)
    decimal = text if "." in text else _DECIMAL_COMMA.sub(".", text)
    if whole == text or (shape == "number" and thousands.fullmatch(text)):
        return [decimal]
    is_no_decimal = shape == "count" and thousands.fullmatch(text) and not text.endswith("000")
    if is_no_decimal or "," in decimal or re.search(r"\.[0-9]+\.", decimal):
        return [whole]
    return [decimal, whole if "." in text else _DECIMAL_COMMA.sub(".", whole)]


def as_typed(text: str) -> list[str]:
    """This number, and then what else may have been typed into a cell that shows it."""
    if re.fullmatch(r"0?\.0*[1-9]", text):
        return [text, f"{text}0"]  # It drops the zero of 0.70. But 1 is a claim of certainty.
    # It also pads 28.4% to 28.40%, and 1.2e-5 to 1.20E-05.
    if padded := re.fullmatch(r"([0-9]+\.[0-9])0(%|E[-+][0-9]{2})", text):
        return [text, padded[1] + padded[2]]
    return [text]

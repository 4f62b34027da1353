"""The key for `solve`: all of the solutions, in any order."""

import re
from fractions import Fraction
from functools import cached_property
from math import isqrt

from problog_lite.errors import KBError
from problog_lite.exact.formula import Formula, symbol
from problog_lite.exact.numbers import Number, exact_text
from problog_lite.exact.roots import Irrational, sign_at
from problog_lite.exact.solutions import QuadraticRoot
from problog_lite.grading import answer_parser
from problog_lite.grading.answer_key import Evaluator, Judgement, Key, NoOneAnswerError, right_if
from problog_lite.grading.number_keys import read_number, why_close
from problog_lite.grading.verdicts import VERDICTS, Verdict, verdict_of, worst
from problog_lite.language.syntax import Cell
from problog_lite.questions.expected import ExpectedSolutions

_EVERY = re.compile(r"(?i)(?:all|any|every)(?: values?)?")
_SQUARE_ROOT = re.compile(r"(?:sqrt|√)\s*(\([^()]*\)|[0-9.]+)")
_BITS = 4_096  # An irrational root is known to more digits than an answer may have.


class SolutionsKey(Key):
    def __init__(self, right: ExpectedSolutions, within: Fraction | None) -> None:
        self.right, self.within = right, within
        self.roots = [r.value for r in right.roots if not isinstance(r.value, QuadraticRoot)]
        if len(self.roots) < len(right.roots):
            raise NoOneAnswerError(
                "A solution with symbols under a root cannot be marked. "
                "Give the other symbols values, with `where`."
            )
        self.shape = "number" if len(self.roots) == 1 else "numbers"
        self.values = [
            r.approximation(_BITS) if isinstance(r, Irrational) else r for r in self.roots
        ]
        if self.values == self.roots and len(self.values) == 1:
            self.numbers = tuple(self.values)

    @cached_property
    def text(self) -> str:
        texts = [root.text(self.right.symbol) for root in self.right.roots]
        return ", ".join(texts) or ("every value" if self.right.every else "none")

    def judge(self, cell: Cell, value: Evaluator) -> Judgement:
        if _EVERY.fullmatch(cell.text):
            return right_if(self.right.every)
        if answer_parser.says_none(cell) or answer_parser.is_empty(cell):
            return right_if(not (self.roots or self.right.every))
        items = [self._without_name(item) for item in answer_parser.read_items(cell)]
        if len(items) != len(self.roots):
            for item in items:
                if not _SQUARE_ROOT.search(item.text):
                    read_number(item, value)
            count = len(self.roots)
            return right_if(False, f"There are {count} solutions." if count > 1 else "")
        pairs = [
            (self._compared(item, index, value), position, index)
            for position, item in enumerate(items)
            for index in range(len(self.roots))
        ]
        matched: dict[int, tuple[int, Judgement]] = {}
        for found, position, index in sorted(pairs, key=lambda p: VERDICTS.index(p[0].verdict)):
            if position not in matched and all(index != taken for taken, _ in matched.values()):
                matched[position] = (index, found)
        verdict = worst(found.verdict for _, found in matched.values())
        return next(found for _, found in matched.values() if found.verdict == verdict)

    def _without_name(self, item: Cell) -> Cell:
        name = re.escape(self.right.symbol)
        if start := re.match(rf"{name}\s*[=≈]", item.text):
            item = answer_parser.part(item, start.end(), len(item.text))
        if re.search(rf"(?<![\w.]){name}(?!\w)", item.text):
            raise KBError(f"A solution cannot hold {self.right.symbol} itself.", item.place)
        return item

    def _compared(self, item: Cell, index: int, value: Evaluator) -> Judgement:
        root, true = self.roots[index], self.values[index]
        if _SQUARE_ROOT.search(item.text):
            return right_if(self._is_root(answer_parser.split(item, "[=≈]")[0], root, value))
        given = read_number(item, value, true)
        verdict: Verdict = verdict_of(given, true, self.within)
        return Judgement(verdict, why_close(given, true, verdict))

    def _is_root(self, item: Cell, root: Number | Irrational, value: Evaluator) -> bool:
        """Exactly: each square root is written in terms of the root of the quadratic itself."""
        name = self.right.symbol

        def rewritten(found: re.Match[str]) -> str:
            square = read_number(Cell(found[1], item.place), value).number
            if (plain := _square_root(square)) is not None:
                return f"({exact_text(plain)})"
            if isinstance(root, Irrational) and root.minimal.degree() == 2:
                a, b, c = map(int, root.minimal.all_coeffs())
                if (times := _square_root(square / (b * b - 4 * a * c))) is not None:
                    sign = 1 if root.index == 1 else -1
                    return f"({exact_text(sign * times * (2 * a * symbol(name) + b))})"
            raise ArithmeticError

        try:
            text = _SQUARE_ROOT.sub(rewritten, re.sub(r"(?<=[0-9)])\s*(?=sqrt|√)", "*", item.text))
        except ArithmeticError:
            return False
        number = read_number(Cell(text, item.place), value).number
        if not isinstance(root, Irrational):
            return number == root
        error = number - symbol(name)
        if not isinstance(error, Formula):
            return not error
        return error.symbols == (name,) and sign_at(error, root) == 0


def _square_root(square: Number) -> Fraction | None:
    if not isinstance(square, Fraction) or square < 0:
        return None
    root = Fraction(isqrt(square.numerator), isqrt(square.denominator))
    return root if root * root == square else None

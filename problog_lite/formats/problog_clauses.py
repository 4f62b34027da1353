"""The clauses of a `.kb` file in ProbLog's spelling, with their logic variables."""

import re
from collections.abc import Iterable

from problog_lite.errors import KBError
from problog_lite.formats.atom_spelling import signature, symbol_text
from problog_lite.formats.clause_writer import literal
from problog_lite.formats.problog_writer import ProbLogDialect
from problog_lite.formats.transcription import code_of, with_problog_comments
from problog_lite.language.clauses import as_atom, negated_operand
from problog_lite.language.syntax import Clause, Head
from problog_lite.language.terms import Compound, Term, Var, atom_name, split, term_text
from problog_lite.network.network import Network
from problog_lite.network.variable import Condition, spelled_truth

_KB_SPELLING = re.compile(r"[^\0-~]|[~&!]|\b(?:and|or)\b|(?:^|[,;(]|:-|::)\s*[-+]\s*[^\W\d]")
_COMPARISONS = ("=", "\\=", "==", "\\==", "is", "<", ">", "=<", ">=", "=:=", "=\\=")


class NoProbLogFormError(KBError):
    """A clause uses a table in a way that only its ground instances can say in ProbLog."""


class Speller:
    """`tables` holds the `tabled` variables, and the atoms that they rest on."""

    def __init__(
        self, tables: Network, dialect: ProbLogDialect, tabled: Iterable[str], clauses: list[Clause]
    ) -> None:
        self._tables, self._dialect = tables, dialect
        heads = {head.functor for clause in clauses for head in clause.heads}
        self._names = {signature(name)[0].casefold() for name in tabled}
        self._names |= {functor.casefold() for functor in heads if functor[:1].isupper()}
        self._renamed = {signature(n)[0] for n in tables.named if dialect.is_renamed(n)}
        self._is_respelled = False

    def clause(self, clause: Clause) -> str:
        """As it was written, if ProbLog reads that."""
        written, self._is_respelled = clause.span.text, False
        try:
            text = " ; ".join(map(self._head, clause.heads))
            if clause.body is not None:
                text += f" :- {', '.join(map(self._goal, split(clause.body, ',')))}"
        except KBError as error:
            raise error.at(clause.span.place) from None
        has_capital_head = any(not head.functor[:1].islower() for head in clause.heads)
        if self._is_respelled or has_capital_head or _KB_SPELLING.search(code_of(written)):
            return f"{text}."
        return with_problog_comments(written)

    def _head(self, head: Head) -> str:
        if head.functor in ("query", "evidence") and head.arguments:
            goal, *rest = head.arguments
            return f"{head.functor}({', '.join([self._goal(goal), *map(self._truth, rest)])})"
        atom = literal(self._atom(head.functor, head.arguments), not head.negated)
        return atom if head.chance is None else f"{term_text(head.chance)}::{atom}"

    def _truth(self, term: Term) -> str:
        word = term_text(term)
        if (truth := spelled_truth(word)) is None or word in ("true", "false"):
            return word
        self._is_respelled = True
        return str(truth).lower()

    def _goal(self, term: Term) -> str:
        if (operand := negated_operand(term)) is not None:
            inner = self._goal(operand)
            return f"\\+{inner}" if re.match(r"[\w']+(\(|$)", inner) else f"\\+({inner})"
        if type(term) is Compound and term.functor in (",", ";"):
            return f"({f'{term.functor} '.join(map(self._goal, split(term, term.functor)))})"
        if type(term) is Compound and term.functor == "+" and len(term.arguments) == 1:
            return self._goal(term.arguments[0])
        if type(term) is Compound and term.functor in _COMPARISONS:
            return self._comparison(term)
        atom = as_atom(term)
        assert atom
        self._is_respelled |= not isinstance(term, str | Compound) or not atom[0][:1].islower()
        return self._atom(*atom)

    def _atom(self, functor: str, arguments: tuple[Term, ...]) -> str:
        if functor in self._renamed:
            raise NoProbLogFormError(f"ProbLog cannot keep the name {functor}.")
        return atom_name(functor, arguments) if arguments else symbol_text(functor)

    def _comparison(self, term: Compound) -> str:
        if not self._mentions_a_variable(term):
            return term_text(term)
        left, right = term.arguments
        name, value = atom_name(*as_atom(left) or ("", ())), term_text(right)
        values = self._tables[name].values if name in self._tables else ()
        value = right if isinstance(right, str) else value
        if term.functor in ("=", "\\=") and value in values and not isinstance(right, Var):
            self._is_respelled = True
            return self._dialect.test(Condition(name, values.index(value), term.functor == "="))
        raise NoProbLogFormError(f"ProbLog has no form of the test {term_text(term)}.")

    def _mentions_a_variable(self, term: Term) -> bool:
        terms = [term]
        for each in terms:
            if atom := as_atom(each):
                if atom[0].casefold() in self._names:
                    return True
                terms += atom[1]
        return False

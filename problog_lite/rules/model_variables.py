"""The variables whose values a clause can compare, as clauses name them."""

import re
from collections.abc import Mapping, Sequence, Set
from contextlib import suppress

from msgspec import Struct

from problog_lite.errors import KBError
from problog_lite.exact.numbers import read_decimal
from problog_lite.language.clauses import as_atom
from problog_lite.language.terms import Real, Term, Var, atom_name, term_text
from problog_lite.language.value_lookup import Values, value_index
from problog_lite.network.variable import TRUE_FALSE
from problog_lite.rules.builtins import Indicator
from problog_lite.rules.unification import Arguments, is_ground


class TableVariable(Struct, frozen=True):
    """A variable that tables or arcs define, as the atom that clauses know it by."""

    functor: str
    arguments: Arguments
    values: Values


class ModelVariables:
    """Those of tables, and heads of clauses that are written with a capital.

    ProbLog has neither, so a comparison that names none of them keeps ProbLog's meaning.
    """

    def __init__(self, tabled: Mapping[str, TableVariable], headed: Set[Indicator]) -> None:
        self.tabled, self.headed = tabled, headed
        self.families: dict[Indicator, dict[str, TableVariable]] = {}
        for name, each in tabled.items():
            self.families.setdefault((each.functor, len(each.arguments)), {})[name] = each
        self.capitalised = {
            name for name, arity in (*self.families, *headed) if not arity and name[:1].isupper()
        }

    def __contains__(self, term: Term) -> bool:
        if isinstance(term, Var):
            return term.name in self.capitalised or indicator_of(term) in self.families
        return indicator_of(term) in self.families

    def is_head(self, term: Term) -> bool:
        return indicator_of(term) in self.headed

    def values(self, term: Term) -> Values:
        """For `grade(X)`, the values that any such variable has."""
        if (name := name_of(term)) in self.tabled:
            return self.tabled[name].values
        members = self.families.get(indicator_of(term), {}).values()
        domains = list(dict.fromkeys(each.values for each in members)) or [TRUE_FALSE]
        if len(domains) == 1:
            return domains[0]
        return tuple(dict.fromkeys(value for values in domains for value in values))

    def index(self, variable: Term, value: Term) -> int | None:
        """The position of the value that a term spells, if it spells one."""
        if isinstance(value, Var) or is_ground(value):
            with suppress(KBError):
                return value_index(name_of(variable), self.values(variable), name_of(value))
        return None

    def is_numeric(self, term: Term) -> bool:
        return not any(isinstance(value_term(value), str) for value in self.values(term))

    def share_values(self, first: Term, second: Term) -> bool:
        return any(self.index(first, value) is not None for value in self.values(second))

    def names(self) -> Sequence[str]:
        return [*self.tabled, *sorted(self.capitalised)]


def indicator_of(term: Term) -> Indicator:
    functor, arguments = as_atom(term) or ("", ())
    return functor, len(arguments)


def name_of(term: Term) -> str:
    """The name of the variable or value that a term stands for, without any quotes."""
    atom = as_atom(term)
    if atom and not (atom[1] and not atom[0][:1].isalpha()):
        return atom_name(*atom)
    return term_text(term)


def value_term(value: str) -> Term:
    if re.fullmatch(r"-?[0-9]{1,100}(\.[0-9]{1,100})?", value):
        return Real(read_decimal(value)) if "." in value else int(value)
    return value

"""A network as a ProbLog program. Each row of a table is an annotated disjunction."""

from collections.abc import Sequence

from problog_lite.exact.numbers import Number, written_text
from problog_lite.formats.atom_spelling import atom_text, constant_text, is_operator, signature
from problog_lite.formats.clause_writer import ClauseWriter, clause_text, literal
from problog_lite.formats.results import Exported
from problog_lite.formats.writing import (
    FreshNames,
    identifier,
    plain_number,
    renaming_notes,
    respelled,
)
from problog_lite.network.network import Network
from problog_lite.network.variable import TRUE_FALSE, Condition, Role, Variable
from problog_lite.wording import listed

_VARIADIC = "call call_nc try_call call_in_scope debugprint write writenl writeln error"
# What ProbLog defines itself, by number of arguments.
_BUILT_IN = {
    0: "true fail false nl trace notrace dbg_printdb reset_state print_state",
    1: "query evidence var nonvar atom atomic compound float rational integer number simple "
    "callable dbreference primitive ground is_list consult unknown use_module once cmd_args "
    "possible set_state check_state probabilityX condition seq",
    2: "evidence length sort succ use_module module subquery atom_number nocache numbervars "
    "varnumbers subsumes_term subsumes_chk clause create_scope find_scope forall",
    3: "findall all all_or_none arg functor compare between plus subquery sample_uniform1 "
    "numbervars clause subquery_in_scope",
}


def export(
    network: Network, evidence: Sequence[Condition] = (), queries: Sequence[Condition] = ()
) -> Exported:
    fresh = FreshNames(network.variables)
    dialect = ProbLogDialect(network, fresh)
    clauses = ClauseWriter(network, dialect, fresh)
    lines: list[str] = []
    for variable in network:
        is_rule = clauses.writes(variable)
        lines += clauses.clauses(variable) if is_rule else table_clauses(variable, network, dialect)
    lines += [f"evidence({clauses.goal(condition)})." for condition in evidence]
    lines += [f"query({clauses.goal(condition)})." for condition in queries]
    shown = [variable for variable in network if not clauses.is_renamed(variable)]
    notes = [*dialect.notes(shown), *clauses.notes()]
    return Exported("\n".join([*lines, ""]), tuple(notes))


class ProbLogDialect:
    """A true/false variable is an atom. Any other is a predicate of its value: `grade(a)`."""

    def __init__(self, network: Network, fresh: FreshNames) -> None:
        self._network = network
        signatures = {variable.name: signature(variable.name) for variable in network}
        taken = set(signatures.values())
        self._names: dict[str, str] = {}
        self._values: dict[str, dict[str, str]] = {}
        for variable in network:
            name, (functor, arity) = variable.name, signatures[variable.name]
            if variable.true_value is None:
                self._values[name] = respelled(variable.values, _value_spelling)
                is_free = not arity and (name, 1) not in taken and _is_free(name, 1)
            else:
                is_free = _is_free(functor, arity)
            self._names[name] = name if is_free else self._stand_in(variable, fresh, taken)

    def atom(self, name: str) -> str:
        return atom_text(self._names[name])

    def is_renamed(self, name: str) -> bool:
        return self._names[name] != name

    def test(self, condition: Condition) -> str:
        name, value, holds = condition
        variable = self._network[name]
        if variable.true_value is not None:
            return literal(self.atom(name), (value == variable.true_value) == holds)
        argument = constant_text(self._values[name][variable.values[value]])
        return literal(f"{self.atom(name)}({argument})", holds)

    def chance(self, number: Number, variable: Variable) -> str:
        return written_text(plain_number(number, variable, "ProbLog"))

    def notes(self, shown: list[Variable]) -> list[str]:
        names = [(variable.name, self._names[variable.name]) for variable in shown]
        values = [pair for v in shown for pair in self._values.get(v.name, {}).items()]
        notes = renaming_notes("ProbLog", names + values)
        changes = [
            f"{v.name} = {v.values[index]} is {self.test(Condition(v.name, index))}"
            for v in shown
            if v.values != TRUE_FALSE
            for index in [v.true_value or 0]
        ]
        if changes:
            notes.append(f"ProbLog has only true/false atoms, so {listed(changes)}.")
        if any(variable.true_value is None for variable in shown):
            notes.append(
                "To `do` such a value, set its atom true and the other values' atoms false."
            )
        if hidden := [self._names[v.name] for v in shown if v.role is Role.CHOICE]:
            notes.append(f"Hidden choices became ordinary atoms: {listed(hidden)}.")
        return notes

    @staticmethod
    def _stand_in(variable: Variable, fresh: FreshNames, taken: set[tuple[str, int]]) -> str:
        while True:
            name = fresh.like(identifier(variable.name))
            if (name, 1) not in taken and _is_free(name, 0) and _is_free(name, 1):
                return name


def table_clauses(variable: Variable, network: Network, dialect: ProbLogDialect) -> list[str]:
    name, lines = variable.name, []
    indices = range(len(variable.values)) if variable.true_value is None else [variable.true_value]
    atoms = {index: dialect.test(Condition(name, index)) for index in indices}
    goals = [
        [dialect.test(Condition(parent, index)) for index in range(len(network[parent].values))]
        for parent in variable.parents
    ]
    for values, row in zip(network.combinations(variable.parents), variable.rows, strict=True):
        if heads := [(dialect.chance(row[i], variable), atoms[i]) for i in indices if row[i]]:
            lines.append(clause_text(heads, map(list.__getitem__, goals, values)))
    return lines or [f"{dialect.atom(name)} :- fail."]


def _is_free(functor: str, arity: int) -> bool:
    taken = f"{_BUILT_IN.get(arity, '')} {_VARIADIC if arity else ''}".split()
    return functor not in taken and not is_operator(functor) and _is_quotable(functor)


def _is_quotable(text: str) -> bool:
    """ProbLog keeps the escapes in a quoted atom, and takes some quoted signs for operators."""
    return text.isprintable() and not {"'", "\\"} & set(text) and any(map(str.isalnum, text))


def _value_spelling(value: str) -> str:
    return value if _is_quotable(value) else identifier(value)

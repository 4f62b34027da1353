"""A model: its statements in, and the network that a question needs out."""

import re
from collections.abc import Collection, Iterable, Mapping
from copy import copy
from functools import cached_property
from typing import TYPE_CHECKING

from problog_lite import limits
from problog_lite.errors import IncompleteError, KBError, LimitError, suggestion
from problog_lite.exact.numbers import Number
from problog_lite.language import syntax
from problog_lite.language.syntax import Clause, Definition, Name
from problog_lite.language.terms import Term
from problog_lite.language.value_lookup import Values
from problog_lite.model.heads import ruled_among
from problog_lite.model.names import NameResolver
from problog_lite.model.table_variables import TableVariables
from problog_lite.model.tables.statements import TableStatements
from problog_lite.network.network import Network
from problog_lite.network.variable import TRUE, TRUE_FALSE, Role, Rules, Variable

if TYPE_CHECKING:
    from problog_lite.rules.atoms import Atoms, Instance

_DIGITS = re.compile("[0-9]+")


class Model:
    """All its statements are added first. Nothing is built until a question needs it.

    A model that was `imported` from another format is that network, and takes no statements.
    """

    def __init__(
        self,
        imported: Network | None = None,
        problog_only: bool = False,
        bindings: Mapping[str, Number] | None = None,
    ) -> None:
        self.imported, self.problog_only, self.bindings = imported, problog_only, bindings or {}
        self.definitions: list[Definition] = []
        self.queries: list[Clause] = []  # The file's own, which mark the relevant ground program.
        self.statements = TableStatements()
        self.params: dict[str, syntax.Symbol] = {}
        self.clauses: list[Clause] = []
        self.evidence_clauses: list[Clause] = []
        self._replacement: Variable | None = None
        self._last: tuple[frozenset[str], Network] | None = None

    def add(self, definition: Definition) -> list[str]:
        """Returns the variables of tables that it touches. After an error, build a new model."""
        self.definitions.append(definition)
        match definition:
            case syntax.Params():
                self.params.update((symbol.name, symbol) for symbol in definition.symbols)
            case Clause():
                head = definition.heads[0]
                is_evidence = head.functor == "evidence" and len(head.arguments) in (1, 2)
                (self.evidence_clauses if is_evidence else self.clauses).append(definition)
            case syntax.Directive():
                from problog_lite.rules.program import check_directive

                check_directive(definition)
            case _:
                return self.statements.add(definition)
        return []

    def where(self, bindings: Mapping[str, Number]) -> "Model":
        """The same statements, read again with values for some of the symbols."""
        model = Model(self.imported, self.problog_only, {**self.bindings, **bindings})
        model.queries = self.queries
        for definition in self.definitions:
            model.add(definition)
        return model

    def replacing(self, variable: Variable) -> "Model":
        """The same model, with this variable in place of its namesake."""
        model = copy(self)
        model._replacement = variable
        return model

    def check_symbol(self, symbol: syntax.Symbol) -> None:
        if symbol.name not in self.params:
            hint = suggestion(symbol.name, self.params)
            raise KBError(f"The model has no symbol {symbol.name}.{hint}", symbol.place, hint)

    @cached_property
    def symbols(self) -> Mapping[str, Number]:
        """What each `param` stands for: itself, or the value that `where` gave it."""
        free = [name for name in self.params if name not in self.bindings]
        if not free:
            return self.bindings
        from problog_lite.exact.formula import symbol

        return {**{name: symbol(name) for name in free}, **self.bindings}

    @cached_property
    def atoms(self) -> "Atoms | None":
        """The clauses, if there are any."""
        return self._new_atoms() if self.clauses or self.evidence_clauses else None

    def clause_atoms(self) -> "Atoms":
        """`atoms`, made even for a model of tables alone, about which `query(...)` may ask."""
        if self.atoms is None:
            self.atoms = self._new_atoms()
        return self.atoms

    @cached_property
    def names(self) -> NameResolver:
        atoms = self.atoms if self.clauses else None
        queried: list[Term] = [query.heads[0].arguments[0] for query in self.queries]
        return NameResolver(self._tabled_values(), atoms, queried)

    @cached_property
    def tabled(self) -> TableVariables:
        return TableVariables(self.statements, self.names, self.symbols)

    @cached_property
    def evidence(self) -> "list[tuple[Instance, Clause]]":
        """What the `evidence(...)` clauses observe."""
        return [
            (instance, clause)
            for clause in self.evidence_clauses
            for instance in self.clause_atoms().observed(clause)
        ]

    def lookup(self, mention: Name) -> tuple[str, Values]:
        return self.names.lookup(mention)

    def values(self, name: str) -> Values:
        return self.names.tabled.get(name, TRUE_FALSE)

    def network(self, names: Collection[str], settings: Mapping[str, int] | None = None) -> Network:
        """A network with these variables, which `lookup` gave, and all of their ancestors.

        Each variable of `settings` is cut off from its causes and set to that value.
        """
        settings, variable = settings or {}, self._replacement
        if variable is None or variable.name in settings:
            return self._intervened(names, settings)
        if variable.name not in self.tabled and not self.imported:
            # Grounding drops rules on the strength of a fact's 0 or 1, unless `do` sets that fact.
            settings = {**settings, variable.name: TRUE}
        return self._intervened([*names, variable.name], settings).replacing([variable])

    def _intervened(self, names: Collection[str], settings: Mapping[str, int]) -> Network:
        network = self._observational([*names, *settings])
        if not settings:
            return network
        fixed = [_set_to(network[name], value) for name, value in settings.items()]
        if self.atoms and (forced := [name for name in settings if name not in self.tabled]):
            # Grounding dropped the rules that could not fire, and `do` may have changed which.
            network = self._gathered([*names, *settings], self.atoms.forcing(forced), fixed)
        return network.replacing(fixed)

    def whole(
        self, also: Collection[str] = (), settings: Mapping[str, int] | None = None
    ) -> Network:
        """Every variable. See `is_finite` for programs whose atoms cannot all be listed."""
        names = [*self._everything[0], *also]
        if self.atoms and (forced := [name for name in settings or () if name not in self.tabled]):
            listed, is_complete = self.atoms.forcing(forced).everything()
            if self.is_finite and not is_complete:
                raise LimitError("After this `do`, the program's atoms cannot all be listed.")
            names += listed
        return self.network(names, settings)

    @property
    def is_finite(self) -> bool:
        """If not, `whole` has only the atoms that the queries, the evidence and `also` need."""
        return self._everything[1]

    @cached_property
    def is_small(self) -> bool:
        """Whether every atom is listed so quickly that a mere note may ask for `whole`."""
        return not self.clauses or self.clause_atoms().everything(limits.NOTED_ATOMS)[1]

    def relevant(self) -> list[str]:
        """The variables that the file's own queries and evidence name."""
        atoms = self.clause_atoms() if self.queries else None
        asked = [each for query in self.queries if atoms for each in atoms.queried(query)]
        return [each.name for each in (*asked, *(instance for instance, _ in self.evidence))]

    def require_defined(self, network: Network, names: Iterable[str] | None = None) -> None:
        """Refuse to reason about arcs from a name that nothing defines, which may be a typo."""
        if self.tabled.undefined:
            concerned = network.variables if names is None else network.ancestors(names)
            for name, error in self.tabled.undefined.items():
                if name in concerned:
                    raise IncompleteError(error.message, error.place, error.hint)

    @cached_property
    def _everything(self) -> tuple[list[str], bool]:
        if not self.clauses:
            return [], True
        names, is_finite = self.clause_atoms().everything()
        return [*self.names.tabled, *names, *([] if is_finite else self.relevant())], is_finite

    @cached_property
    def _static(self) -> Network:
        return self.imported or self._gathered(self.names.tabled, None)

    def _observational(self, names: list[str]) -> Network:
        if not self.clauses and all(name in self.names.tabled for name in names):
            return self._static
        if self._last is None or self._last[0] != frozenset(names):
            self._last = (frozenset(names), self._gathered(names, self.atoms))
        return self._last[1]

    def _gathered(
        self, names: Iterable[str], atoms: "Atoms | None", fixed: Iterable[Variable] = ()
    ) -> Network:
        found = {variable.name: variable for variable in fixed}

        def reach(*starts: str) -> list[str]:
            """Take in these variables of tables with their ancestors, and return the atoms met."""
            waiting, met = list(starts), []
            while waiting:
                if (name := waiting.pop()) in found:
                    continue
                if name in self.tabled or (self.imported and name in self.imported):
                    found[name] = (
                        self.imported[name] if self.imported else self.tabled.variable(name)
                    )
                    waiting += found[name].parents
                else:
                    met.append(name)
            return met

        wanted = reach(*names)
        if atoms:
            if atoms.program.errors:
                raise atoms.program.errors[0]
            found.update((v.name, v) for v in atoms.variables(wanted, reach) if v.name not in found)
        network = Network(sorted(found.values(), key=_written_order))
        network.check_cycles()
        if not self.tabled.unsettled.keys().isdisjoint(found):
            for variable in network.in_order():
                if variable.name in self.tabled.unsettled:
                    network = network.replacing([self.tabled.settle(variable.name, network)])
        return network

    def _tabled_values(self) -> dict[str, Values]:
        if self.imported:
            return {name: self.imported[name].values for name in self.imported.named}
        statements = self.statements
        # `var rain` and `rain -> wet` only declare names, which clauses may then define.
        declared = [name for name in statements.names if not statements.has_numbers(name)]
        ruled = ruled_among(declared, statements, self.clauses) if declared and self.clauses else ()
        return {name: statements.values(name) for name in statements.names if name not in ruled}

    def _new_atoms(self) -> "Atoms":
        from problog_lite.rules.atoms import Atoms
        from problog_lite.rules.model_variables import TableVariable
        from problog_lite.rules.program import Program

        tabled = {}
        for name, values in self._tabled_values().items():
            term = self.statements.names[name].term if name in self.statements.names else None
            tabled[name] = TableVariable(
                *((term.functor, term.arguments) if term else (name, ())), values
            )
        return Atoms(Program(self.clauses, tabled, self.symbols, self.problog_only))


def _set_to(variable: Variable, value: int) -> Variable:
    if variable.from_joint:
        raise KBError(
            f"`do` needs to know what causes {variable.name}, and a `joint` does not say. "
            "Give the model as tables, with arcs from causes to effects."
        )
    return variable.set_to(value)


def _written_order(variable: Variable) -> tuple[bool, int, int, bool, str]:
    """The variables of one clause or joint go by name, with `x(2)` before `x(10)`."""
    place = variable.place
    line, offset = (place.source.first_line, place.offset) if place else (0, 0)
    by_name = isinstance(variable.cpd, Rules) or variable.from_joint
    name = _DIGITS.sub(lambda digits: digits[0].zfill(12), variable.name) if by_name else ""
    return place is None, line, offset, variable.role is not Role.CHOICE, name

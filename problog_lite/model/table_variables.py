"""The variables that rows, tables, joints and arcs define, each built when it is first needed."""

from contextlib import suppress
from fractions import Fraction
from functools import cached_property

from msgspec.structs import replace

from problog_lite.errors import IncompleteError, KBError, ManyErrors, Position
from problog_lite.language import syntax
from problog_lite.language.arithmetic import Symbols
from problog_lite.language.spelling import name_text
from problog_lite.language.syntax import Name
from problog_lite.model.names import NameResolver, UnknownNameError
from problog_lite.model.tables.cpt import TableDraft
from problog_lite.model.tables.exclusive_cases import exclusive_cases
from problog_lite.model.tables.joints import joint_variables
from problog_lite.model.tables.rows import RowEntries, read_row
from problog_lite.model.tables.statements import TableStatements
from problog_lite.network.network import Network
from problog_lite.network.variable import TRUE, TRUE_FALSE, MissingCPD, Variable


class TableVariables:
    """A variable that cannot be built gets a `MissingCPD`, and its errors are kept in `errors`."""

    def __init__(self, statements: TableStatements, names: NameResolver, symbols: Symbols) -> None:
        self.statements, self.names, self.symbols = statements, names, symbols
        self.errors: list[KBError] = []
        self.undefined: dict[str, KBError] = {}  # Parents that nothing defines.
        self.unsettled: dict[str, TableDraft] = {}  # Tables that wait for their marginal.
        self.with_marginals: set[str] = set()
        self._built: dict[str, Variable] = {}

    def __contains__(self, name: str) -> bool:
        return name in self.names.tabled or name in self.undefined

    def variable(self, name: str) -> Variable:
        if name not in self._built:
            try:
                self._built[name] = self._build(name)
            except KBError as error:
                self._built[name] = self._unfinished(name, error)
        return self._built[name]

    def settle(self, name: str, network: Network) -> Variable:
        from problog_lite.model.marginals import settled

        try:
            self._built[name] = settled(self.unsettled[name], network)
        except KBError as error:
            self._built[name] = self._unfinished(name, error)
        del self.unsettled[name]
        return self._built[name]

    def _build(self, name: str) -> Variable:
        statements = self.statements
        if name in statements.joints:
            self._built.update(
                joint_variables(statements.joints[name], self.names.lookup, self.symbols)
            )
            return self._built[name]
        if name not in statements.rows:
            return self._without_numbers(name, MissingCPD(), statements.arcs.get(name, []))
        try:
            draft = self._draft(name, statements.rows[name])
            self._refuse_two_column_orders(draft)
            if not draft.marginals:
                return draft.variable()
        except KBError as error:
            raise self._with_exclusive_cases(name, error) from None
        self.unsettled[name] = draft
        self.with_marginals.add(name)
        return draft.with_cpd(MissingCPD(f"The marginal of {name} depends on itself.", draft.place))

    def _draft(self, name: str, rows: list[syntax.Row]) -> TableDraft:
        return TableDraft(name, rows, self.statements, self.names.lookup, self.symbols)

    def _refuse_two_column_orders(self, draft: TableDraft) -> None:
        for block in self.statements.blocks.get(draft.name, ()):
            if not block.subject_first:
                continue
            own = {row.span for row in block.rows}
            others = [row for row in self.statements.rows[draft.name] if row.span not in own]
            try:
                other = self._draft(draft.name, [*others, *block.subject_first])
            except KBError:
                continue
            if other.rows != draft.rows and len(other.open_rows) <= bool(other.marginals):
                subject, parents = name_text(draft.name), [name_text(p.name) for p in block.parents]
                raise KBError(
                    f"This table is valid whether {subject}'s own value comes first or last in a "
                    "line, and the two differ. Start it with one of these lines of titles:"
                    f"\n  {' '.join([*parents, subject])} P\n  {' '.join([subject, *parents])} P",
                    block.span.place,
                )

    def _with_exclusive_cases(self, name: str, error: KBError) -> KBError:
        try:
            readings = [self._read(row) for row in self.statements.rows[name]]
        except KBError:
            return error
        if not (offer := exclusive_cases(readings, self.priors, self.statements)):
            return error
        kind = IncompleteError if isinstance(error, IncompleteError) else KBError
        return kind(f"{error.message}\n{offer}", error.place, error.hint)

    @cached_property
    def priors(self) -> dict[str, Fraction]:
        """Of the true/false variables that have one plain line, such as `P(A) = 0.2`."""
        priors = {}
        for name, rows in self.statements.rows.items():
            if (
                len(rows) == 1
                and rows[0].conditions == ()
                and self.statements.values(name) == TRUE_FALSE
            ):
                with suppress(KBError):
                    if isinstance(prior := self._read(rows[0]).entries[TRUE], Fraction):
                        priors[name] = prior
        return priors

    def _read(self, row: syntax.Row) -> RowEntries:
        return read_row(row, self.names.lookup, self.symbols)

    def _unfinished(self, name: str, error: KBError) -> Variable:
        self.errors += error.errors if isinstance(error, ManyErrors) else [error]
        statements = self.statements
        conditions = [
            each for row in statements.rows.get(name, ()) for each in row.conditions or ()
        ]
        parents = [
            *statements.columns(name),
            *(m for c in conditions for m in syntax.mentions(c)),
        ]
        if name in statements.joints:
            parents = [each for each in statements.joints[name].variables if each.name < name]
        variable = self._without_numbers(name, MissingCPD(error.message, error.place), parents)
        return replace(variable, from_joint=name in statements.joints)

    def _without_numbers(self, name: str, gap: MissingCPD, parents: list[Name]) -> Variable:
        arcs: dict[str, Position] = {}
        for mention in parents:
            arcs.setdefault(self._parent(mention), mention.place)
        place = self.statements.names[name].place
        return Variable(
            name, self.statements.values(name), tuple(arcs), gap, place, tuple(arcs.values())
        )

    def _parent(self, mention: Name) -> str:
        try:
            return self.names.lookup(mention)[0]
        except KBError as error:
            if isinstance(error, UnknownNameError):
                self.errors.append(error)
            self.undefined.setdefault(mention.name, error)
            gap = MissingCPD(error.message, error.place)
            self._built[mention.name] = Variable(mention.name, TRUE_FALSE, (), gap, mention.place)
            return mention.name

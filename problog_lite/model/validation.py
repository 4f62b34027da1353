"""Everything that can be found wrong with a model before any question is asked."""

from collections.abc import Iterable, Iterator

from problog_lite.errors import IncompleteError, KBError, ManyErrors
from problog_lite.language.spelling import name_text
from problog_lite.language.syntax import Definition
from problog_lite.model.heads import ruled_among
from problog_lite.model.model import Model
from problog_lite.model.tables.exclusive_cases import exclusive_causes
from problog_lite.model.tables.misreadings import misreadings
from problog_lite.network.network import Network
from problog_lite.network.variable import TRUE_FALSE


def add_all(model: Model, definitions: Iterable[Definition]) -> list[KBError]:
    errors = []
    for definition in definitions:
        try:
            model.add(definition)
        except KBError as error:
            errors.append(error)
    return errors


def errors_in(model: Model) -> list[KBError]:
    """An `IncompleteError` among these is one that a later statement could put right."""
    errors = list(_clause_errors(model))
    if not model.problog_only:
        errors += misreadings(model.statements, model.clauses)
    if model.clauses and model.statements.rows:
        errors += exclusive_causes(model.clauses, model.tabled.priors, model.statements)
    if model.imported or not model.statements.names:
        return errors
    if errors:
        for name in model.names.tabled:
            model.tabled.variable(name)
        return errors + model.tabled.errors
    try:
        names = [model.lookup(mention)[0] for mention in model.statements.names.values()]
        errors += _stray_arcs(model, model.network(names))
        _refuse_tables_that_rules_derive(model)
    except KBError as error:
        errors += error.errors if isinstance(error, ManyErrors) else [error]
    return errors + model.tabled.errors


def _clause_errors(model: Model) -> Iterator[KBError]:
    if not model.clauses or not model.atoms:
        return
    from problog_lite.rules.ground_network import defined_both_ways
    from problog_lite.rules.predicates import place_of

    program, statements = model.atoms.program, model.statements
    yield from program.errors
    # ProbLog minds an undefined predicate only when it is called, so a `.pl` file may hold one.
    for goal, span in [] if model.problog_only else program.undefined[:50]:
        error = program.undefined_error(goal.functor, len(goal.arguments))
        yield error.at(place_of(goal.functor, span))
    for name, clause in ruled_among(
        statements.names, statements, model.clauses if statements.names else []
    ).items():
        if statements.has_numbers(name):
            yield defined_both_ways(name, clause.span.place)
        elif statements.values(name) != TRUE_FALSE:
            message = f"{name} has values of its own, and a clause can only make an atom true."
            yield KBError(message, clause.span.place)


def _refuse_tables_that_rules_derive(model: Model) -> None:
    """Only grounding can tell whether `calls(X) :- ...` reaches a table's `calls(john)`."""
    if model.clauses and (atoms := model.atoms):
        terms = [model.statements.names[name].term for name in model.names.tabled]
        shared = [t for t in terms if t and (t.functor, len(t.arguments)) in atoms.program.headed]
        atoms.variables([atoms.want(term.functor, term.arguments) for term in shared], lambda _: [])


def _stray_arcs(model: Model, network: Network) -> Iterator[KBError]:
    for child, parents in model.statements.arcs.items():
        if child in model.names.tabled and not model.statements.has_numbers(child):
            continue
        known = network.graph.parents[child].keys() | network[child].parents
        if joint := model.statements.joints.get(child):
            known |= {variable.name for variable in joint.variables if variable.name != child}
        for parent in parents:
            if parent.name not in known:
                source = "table does" if model.statements.has_numbers(child) else "rules do"
                yield IncompleteError(
                    f"This arc makes {parent.name} a parent of {child}, but {child}'s {source} not "
                    f"mention {name_text(parent.name)}. Remove the arc, or add the condition.",
                    parent.place,
                )

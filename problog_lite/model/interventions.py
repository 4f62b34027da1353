"""The ground program that stays right under `do`, for writing out.

Grounding drops the rules that cannot fire, and all but one rule of a certain atom. `do` grounds
afresh, which a written network cannot. So here the program is ground with clauses added that
make every atom uncertain, and what they contributed is then taken out.
"""

from collections.abc import Iterator

from problog_lite.errors import KBError, Position, Source, raise_all
from problog_lite.formats.atom_spelling import atom_text, symbol_text
from problog_lite.language.goals import called_atoms
from problog_lite.language.reading import read_statements
from problog_lite.language.syntax import Clause
from problog_lite.language.terms import atom_name
from problog_lite.model.model import Model
from problog_lite.network.network import Network
from problog_lite.network.variable import Role, Rules, Variable, rule_head
from problog_lite.rules.unification import is_ground


def causal_network(model: Model, whole: bool = True) -> Network:
    """All of the model, or only what its queries and evidence rest on."""
    asked = model.relevant()
    plain = model.whole(asked) if whole else model.network(asked).above(asked)
    if not model.clauses:
        return plain
    additions = Source("<do>", "\n".join(_open_clauses(model, plain)))
    try:
        network = _grounded(model, additions, plain, whole)
    except KBError as error:
        raise KBError(
            "This program has no ground form that stays right under `do`. Keep it as rules, in a "
            f".kb or .pl file.\nWith every atom open to `do`: {error.message}",
            None if _is_in(error.place, additions) else error.place,
            error.hint,
        ) from None
    return Network(_without(additions, v) for v in network if not _is_added_choice(v, additions))


def _open_clauses(model: Model, plain: Network) -> Iterator[str]:
    """A veto, though it never fires, keeps a predicate's atoms from being certain. A chance makes
    possible each atom that may have no derivation."""
    headed = model.clause_atoms().program.headed
    for functor, arity in sorted(headed):
        blanks = f"({','.join('_' * arity)})" if arity else ""
        yield f"\\+ {symbol_text(functor)}{blanks} :- fail."
    atoms = {v.name for v in plain if v.role is Role.NAMED and v.cpd == Rules(())}
    for clause in model.clauses:
        heads = [(h.functor, h.arguments) for h in clause.heads if clause.body or h.negated]
        for functor, arguments in (*heads, *called_atoms(clause)):
            if (functor, len(arguments)) in headed and all(map(is_ground, arguments)):
                atoms.add(atom_name(functor, arguments))
    for name in sorted(atoms - model.names.tabled.keys()):
        yield f"0.5::{atom_text(name)}."


def _grounded(model: Model, additions: Source, plain: Network, whole: bool) -> Network:
    added, errors = read_statements(additions, problog_only=True)
    raise_all(errors)
    opened = Model(None, model.problog_only, model.bindings)
    left_out = {each.span for each in model.evidence_clauses}  # They would be uncertain now.
    for definition in (*model.definitions, *(each for each in added if isinstance(each, Clause))):
        if definition.span not in left_out:
            opened.add(definition)
    names = _same_names(model, opened, plain)
    network = opened.whole(names) if whole else opened.network(names).above(names)
    _refuse_hidden_twins(network)
    return network


def _same_names(model: Model, opened: Model, plain: Network) -> list[str]:
    """The plain network's variables, each made known to the opened program."""
    wanted, atoms = model.clause_atoms().wanted, opened.clause_atoms()
    for name in plain.named:
        if name in wanted:
            predicate, _, answer = wanted[name]
            atoms.want(predicate.functor, answer)
    names = [name for name in plain.named if name in wanted or name in model.tabled]
    original = model.clause_atoms()
    asked = [(each, query) for query in model.queries for each in original.queried(query)]
    for instance, clause in (*asked, *model.evidence):
        if instance.name in plain and plain[instance.name].role is Role.HELPER:
            names += [each.name for each in atoms.instances(instance.term, clause)]
    return names


def _refuse_hidden_twins(network: Network) -> None:
    """A call that tests a variable before binding it has its own answers, out of `do`'s reach."""
    for variable in network:
        if variable.role is Role.HELPER and (twin := variable.name.rpartition("#")[0]) in network:
            raise KBError(
                f"{twin} is also derived by a call that leaves its arguments open.", variable.place
            )


def _without(additions: Source, variable: Variable) -> Variable:
    if not isinstance(cpd := variable.cpd, Rules):
        return variable
    causes = [cause for cause in cpd.causes if not _is_in(cause.place, additions)]
    return rule_head(variable.name, causes, cpd.vetoes, variable.role)


def _is_added_choice(variable: Variable, additions: Source) -> bool:
    return variable.role is Role.CHOICE and _is_in(variable.place, additions)


def _is_in(place: Position | None, source: Source) -> bool:
    return place is not None and place.source is source

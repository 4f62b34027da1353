"""`why ATOM`: its minimal proofs."""

from itertools import islice
from typing import ClassVar

from msgspec import Struct

from problog_lite import limits
from problog_lite.errors import KBError, LimitError, Position
from problog_lite.exact.numbers import Number
from problog_lite.inference.lowering import VETO
from problog_lite.inference.proofs import Proof, ProofSearch, Use
from problog_lite.language import asks
from problog_lite.language.spelling import condition_text
from problog_lite.model.context import Context
from problog_lite.network.network import Network
from problog_lite.network.variable import TRUE, TRUE_FALSE, Condition, Role, Rules, Table
from problog_lite.questions.answer import Answer


class GroundClause(Struct, frozen=True):
    chance: Number
    head: str
    body: tuple[str, ...]
    place: Position | None


class Argument(Struct, frozen=True):
    """One proof. Its probability is that all its clauses fire and all its conditions hold."""

    clauses: tuple[GroundClause, ...]
    probability: Number


class Proofs(Answer, frozen=True):
    view: ClassVar[str] = "why"

    atom: str
    proofs: tuple[Argument, ...]
    complete: bool
    has_evidence: bool = False  # Which the probabilities are prior to.


def answer_why(question: asks.Why, context: Context) -> Proofs:
    [atom] = context.names([question.atom])
    network = context.model.network([atom])
    if not isinstance(network[atom].cpd, Rules):
        message = f"No rule defines {atom}, so it has no proofs. For the working, ask steps P(...)."
        raise KBError(message, question.atom.place)
    search = ProofSearch(network, atom)
    found = list(islice(search.proofs(), limits.LISTED_PROOFS + 1))
    if search.is_exhausted and not found:
        raise LimitError(
            f"The most probable proof of {atom} was not found within the limit of "
            f"{limits.PROOF_STEPS:,} steps. P({atom}) does not need it."
        )
    notes = ["Symbols have no order, so shorter proofs come first."] * search.has_symbols
    if has_evidence := bool(context.standing or context.model.evidence_clauses):
        notes.append("These probabilities take no account of the evidence.")
    proofs = tuple(_argument(proof, search.network) for proof in found[: limits.LISTED_PROOFS])
    complete = len(found) == len(proofs) and not search.is_exhausted
    return Proofs(atom, proofs, complete, has_evidence, notes=tuple(notes))


def _argument(proof: Proof, network: Network) -> Argument:
    uses = {use.head: use for use in proof.uses}
    shown = [use for use in proof.uses if network[use.head].role is Role.NAMED]
    return Argument(tuple(_clause(use, uses, network) for use in shown), proof.probability)


def _clause(use: Use, uses: dict[str, Use], network: Network) -> GroundClause:
    """The rule as it was written: its choice as its chance, and the branch taken for each `;`."""
    chance, body = use.cause.chance, []
    waiting = list(reversed(use.cause.body))
    while waiting:
        condition = waiting.pop()
        variable = network[condition.variable]
        if variable.role is Role.CHOICE and isinstance(variable.cpd, Table):
            chance = chance * variable.cpd.rows[0][condition.value]
        elif variable.role is Role.HELPER and condition == (variable.name, TRUE, True):
            waiting += reversed(uses[variable.name].cause.body)
        else:
            body.append(_condition_text(condition, network))
    return GroundClause(chance, use.head, tuple(body), use.cause.place)


def _condition_text(condition: Condition, network: Network) -> str:
    name, value, holds = condition
    variable = network[name]
    if name.endswith(VETO):
        return f"(no \\+{name.removesuffix(VETO)} rule fires)"
    if variable.role is Role.HELPER:
        return f"\\+(the group at {variable.place})"
    if variable.values == TRUE_FALSE:
        return name if (value == TRUE) == holds else f"\\+{name}"
    text = condition_text(name, variable.values, value)
    return text if holds else f"\\+{text}"

"""`why ATOM`: the minimal proofs of an atom, the most probable first."""

from itertools import islice

from msgspec import Struct

from problog_lite import limits
from problog_lite.errors import KBError, LimitError, Position
from problog_lite.exact.numbers import Number, exact_text, written_text
from problog_lite.inference.lowering import VETO
from problog_lite.inference.proofs import Proof, ProofSearch, ProofStep
from problog_lite.language.spelling import condition_text
from problog_lite.language.syntax import Name
from problog_lite.model.context import Context
from problog_lite.network.network import Network
from problog_lite.network.variable import TRUE, TRUE_FALSE, Condition, Role, Rules, Table
from problog_lite.questions.answer import Answer, Json
from problog_lite.questions.kind import QuestionKind, Topic
from problog_lite.render.document import BLANK, Block, Value, footnote, line
from problog_lite.render.values import value_keys
from problog_lite.wording import counted

_SHOWN_CLAUSES = 40
_OVERLAP = "Proofs may hold together, so their sum need not be the atom's probability."


class GroundClause(Struct, frozen=True):
    chance: Number
    head: str
    body: tuple[str, ...]
    place: Position | None

    def __str__(self) -> str:
        rule = f"{self.head} :- {', '.join(self.body)}." if self.body else f"{self.head}."
        if self.chance == 1:
            return rule
        chance = written_text(self.chance)
        return f"({chance})::{rule}" if " " in chance else f"{chance}::{rule}"

    def json_keys(self) -> Json:
        number = self.place.line if self.place else None
        return {"clause": str(self), "chance": exact_text(self.chance), "line": number}


class MinimalProof(Struct, frozen=True):
    """One proof. Its probability is that all its clauses fire and all its conditions hold."""

    clauses: tuple[GroundClause, ...]
    probability: Number


class Proofs(Answer, frozen=True):
    atom: str
    proofs: tuple[MinimalProof, ...]
    complete: bool
    has_evidence: bool = False  # Which the probabilities are prior to.

    def blocks(self) -> list[Block]:
        count = len(self.proofs)
        if not count:
            return [line(f"{self.atom} has no proof, so its probability is 0.")]
        heading = f"{self.atom} has {counted(count, 'minimal proof')}."
        if not self.complete:
            heading = f"The list is cut: these are the first {count} minimal proofs of {self.atom}."
        shown: list[Block] = [line(heading)]
        kind = "prior probability" if self.has_evidence else "probability"
        for number, proof in enumerate(self.proofs, 1):
            shown += [BLANK, line(f"{number}. With {kind} ", Value(proof.probability))]
            for clause in proof.clauses[:_SHOWN_CLAUSES]:
                shown.append(line(str(clause), indent=2, remark=str(clause.place or "")))
            if (rest := len(proof.clauses) - _SHOWN_CLAUSES) > 0:
                shown.append(line(f"... and {rest:,} more clauses, which --json lists", indent=2))
        for note in self.footnotes():
            shown += [BLANK, footnote(note)]
        return shown

    def footnotes(self) -> tuple[str, ...]:
        return (_OVERLAP,) if len(self.proofs) > 1 else ()

    def json_keys(self) -> Json:
        proofs = [
            {**value_keys(proof.probability), "clauses": [c.json_keys() for c in proof.clauses]}
            for proof in self.proofs
        ]
        return {"kind": "proofs", "atom": self.atom, "complete": self.complete, "proofs": proofs}


def answer_why(context: Context, name: Name) -> Proofs:
    [atom] = context.names([name])
    network = context.model.network([atom])
    if not isinstance(network[atom].cpd, Rules):
        message = f"No rule defines {atom}, so it has no proofs. For the working, ask steps P(...)."
        raise KBError(message, name.place)
    search = ProofSearch(network, atom)
    found = list(islice(search.proofs(), limits.LISTED_PROOFS + 1))
    if search.is_exhausted and not found:
        raise LimitError(
            f"The most probable proof of {atom} was not found within the limit of "
            f"{limits.PROOF_STEPS:,} steps. P({atom}) does not need it."
        )
    notes = ["Symbols have no order, so shorter proofs come first."] if search.has_symbols else []
    if has_evidence := bool(context.standing or context.model.evidence_clauses):
        notes.append("These probabilities take no account of the evidence.")
    proofs = tuple(_derivation(proof, search.network) for proof in found[: limits.LISTED_PROOFS])
    complete = len(found) == len(proofs) and not search.is_exhausted
    return Proofs(atom, proofs, complete, has_evidence, caveats=tuple(notes))


def _derivation(proof: Proof, network: Network) -> MinimalProof:
    uses = {use.head: use for use in proof.uses}
    shown = [use for use in proof.uses if network[use.head].role is Role.NAMED]
    return MinimalProof(tuple(_clause(use, uses, network) for use in shown), proof.probability)


def _clause(use: ProofStep, uses: dict[str, ProofStep], network: Network) -> GroundClause:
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


WHY = QuestionKind(
    answer_why,
    {"why": Topic("the proofs of an atom", "0.3::rain.\nwet :- rain.\nwhy wet", model="")},
    uses_evidence=False,
    unmarkable="",
)

"""The proofs of an atom."""

from typing import Any

from problog_lite.exact.numbers import exact_text, written_text
from problog_lite.questions.why import Argument, GroundClause, Proofs
from problog_lite.render.document import BLANK, Block, Value, line
from problog_lite.render.values import value_keys

_SHOWN_CLAUSES = 40


def describe(answer: Proofs) -> list[Block]:
    count = len(answer.proofs)
    if not count:
        return [line(f"{answer.atom} has no proof, so its probability is 0.")]
    heading = f"{answer.atom} has {count} minimal proof{'s' * (count > 1)}."
    if not answer.complete:
        heading = f"The list is cut: these are the first {count} minimal proofs of {answer.atom}."
    blocks: list[Block] = [line(heading)]
    for number, proof in enumerate(answer.proofs, 1):
        blocks += [BLANK, *_proof_lines(number, proof, answer.has_evidence)]
    if count > 1:
        blocks += [
            BLANK,
            line(
                "Proofs may hold together, so their sum need not be the atom's probability.",
                tone="faint",
            ),
        ]
    return blocks


def record(answer: Proofs) -> dict[str, Any]:
    proofs = [
        {**value_keys(proof.probability), "clauses": list(map(_clause_keys, proof.clauses))}
        for proof in answer.proofs
    ]
    return {"kind": "proofs", "atom": answer.atom, "complete": answer.complete, "proofs": proofs}


def _proof_lines(number: int, proof: Argument, has_evidence: bool) -> list[Block]:
    kind = "prior probability" if has_evidence else "probability"
    lines: list[Block] = [line(f"{number}. With {kind} ", Value(proof.probability))]
    for clause in proof.clauses[:_SHOWN_CLAUSES]:
        lines.append(line(_clause_text(clause), indent=2, remark=str(clause.place or "")))
    if (rest := len(proof.clauses) - _SHOWN_CLAUSES) > 0:
        lines.append(line(f"... and {rest:,} more clauses, which --json lists", indent=2))
    return lines


def _clause_text(clause: GroundClause) -> str:
    chance = "" if clause.chance == 1 else written_text(clause.chance)
    chance = f"({chance})" if " " in chance else chance
    body = f" :- {', '.join(clause.body)}" if clause.body else ""
    return f"{chance}{'::' * bool(chance)}{clause.head}{body}."


def _clause_keys(clause: GroundClause) -> dict[str, Any]:
    number = clause.place.line if clause.place else None
    return {"clause": _clause_text(clause), "chance": exact_text(clause.chance), "line": number}

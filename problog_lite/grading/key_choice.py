"""Which questions have one right answer, and the key that marks each."""

from fractions import Fraction
from functools import partial

from msgspec.structs import replace

from problog_lite.errors import KBError
from problog_lite.grading.answer_key import Key, NoOneAnswerError
from problog_lite.grading.number_keys import CountKey, DistributionKey, NumberKey, TableKey
from problog_lite.language import asks, syntax
from problog_lite.model.context import Context
from problog_lite.questions import probabilities
from problog_lite.questions.answer import Answer


def markable(ask: asks.Ask) -> asks.Ask:
    """The question whose answer is marked, or the error that there is none."""
    match ask.question:
        case asks.Steps(probability):
            return replace(ask, question=asks.Evaluate(probability))
        case asks.Listing(kind="marginals"):
            raise _no_one_answer("`marginals`", "Check each variable with P(...).")
        case asks.Shape(kind="independencies"):
            raise _no_one_answer("`independencies`", "Check each one with I(...).")
        case asks.Sample(using=()):
            raise _no_one_answer("An estimate", "Check the P(...) itself, with `within`.")
        case asks.Draw() | asks.Rebuild() | asks.Why() | asks.Show() | asks.Check():
            raise _no_one_answer(f"`{type(ask.question).__name__.lower()}`")
        case asks.Observe() | asks.Forget() | asks.SetRules():
            raise _no_one_answer("A command")
    return ask


def marked_parts(question: asks.Question, right: Answer) -> list[Answer]:
    """Each answer that passes. Of a replay, it is the estimate by either convention."""
    if not isinstance(question, asks.Sample):
        return [right]
    from problog_lite.questions.replaying import Replayed

    assert isinstance(right, Replayed)
    found = [
        probabilities.Distribution(right.columns, numbers)
        if right.columns
        else probabilities.Probability(numbers[0])
        for numbers in (right.numbers, right.strict_numbers)
        if numbers
    ]
    return [replace(each, observed=right.observed, notes=right.notes) for each in found]


def key_for(
    question: asks.Question, right: Answer, within: Fraction | None, context: Context
) -> Key:
    match right:
        case probabilities.Probability():
            names = _bare_variables(question)
            vector = partial(_distribution_key, names, within, context) if names else None
            return NumberKey(right.number, within, vector)
        case probabilities.Distribution():
            return DistributionKey(right, within)
        case probabilities.ConditionalTable():
            return TableKey(right, within)
    if isinstance(question, asks.Query | asks.Evaluate):
        return _instance_key(right, within)
    if isinstance(question, asks.Solve | asks.Sensitivity):
        return _algebra_key(right, within)
    key = _structure_key(question, right, within, context)
    if within is not None and key.shape == "words":
        raise KBError("`within` applies to numbers, and this question's answer is not one.")
    return key


def _structure_key(
    question: asks.Question, right: Answer, within: Fraction | None, context: Context
) -> Key:
    from problog_lite.grading import word_keys
    from problog_lite.questions import structure

    match right:
        case probabilities.Assignment():
            assert isinstance(question, asks.Listing)
            names = context.names(question.variables)
            conditioned = partial(context.conditioned, names, question.givens, whole=not names)
            return word_keys.AssignmentKey(right, conditioned, context)
        case structure.Blanket():
            return word_keys.SetKey(right.members, context)
        case structure.Separators():
            if not right.complete:
                raise _no_one_answer("With too many minimal sets to list, `separators`")
            return word_keys.SetsKey(right.sets, context)
        case structure.Parameters():
            return CountKey(Fraction(right.value), within)
        case structure.Factorization():
            if right.graph.hidden:
                raise _no_one_answer("With hidden nodes in the model, `factorize`")
            return word_keys.FactorsKey(right.factors, context)
        case structure.Polytree() | structure.Equivalence():
            return word_keys.TruthKey(bool(right), is_independence=False)
    if isinstance(question, asks.Independence | asks.Numerically):
        return word_keys.TruthKey(bool(right), is_independence=True)
    from problog_lite.questions.best_observation import Ranking

    if not (isinstance(right, Ranking) and right.best):
        raise _no_one_answer("This question")
    return word_keys.ChoiceKey(right.best, context)


def _algebra_key(right: Answer, within: Fraction | None) -> Key:
    from problog_lite.exact.formula import symbol
    from problog_lite.grading.solution_key import SolutionsKey
    from problog_lite.questions.expected import ExpectedNumber, ExpectedSolutions
    from problog_lite.questions.sensitivity import Sensitivity
    from problog_lite.questions.solving import Solutions

    expected = right.expected()
    if isinstance(expected, ExpectedSolutions):
        return SolutionsKey(expected, within)  # type: ignore[arg-type, unused-ignore]
    if isinstance(expected, ExpectedNumber):
        key = NumberKey(expected.number, within)
        key.own_symbols = {name: symbol(name) for name in expected.symbols}
        return key
    if isinstance(right, Solutions):
        return SolutionsKey(right, within)
    assert isinstance(right, Sensitivity)
    key = NumberKey(right.number, within)
    key.own_symbols = {right.symbol: symbol(right.symbol)}
    return key


def _instance_key(right: Answer, within: Fraction | None) -> Key:
    from problog_lite.questions.queries import Instances

    assert isinstance(right, Instances)
    if len(right.rows) != 1:
        raise _no_one_answer(f"A query with {len(right.rows)} instances", "Check one atom.")
    return NumberKey(right.rows[0][1], within)


def _bare_variables(question: asks.Question) -> asks.Listing | None:
    """`dist A, B | C` for `P(A, B | C)`, which textbooks write for both."""
    match question:
        case asks.Evaluate(syntax.Probability(events, givens)):
            bare = tuple(event for event in events if isinstance(event, syntax.Name))
            return asks.Listing("dist", bare, givens) if len(bare) == len(events) else None
    return None


def _distribution_key(question: asks.Listing, within: Fraction | None, context: Context) -> Key:
    return key_for(question, probabilities.answer_listing(question, context), within, context)


def _no_one_answer(subject: str, advice: str = "") -> KBError:
    return NoOneAnswerError(f"{subject} has no one right answer to mark. {advice}".rstrip())

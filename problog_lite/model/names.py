"""Which variable a written name stands for."""

from functools import cached_property
from typing import TYPE_CHECKING

from problog_lite.errors import IncompleteError, KBError, did_you_mean, suggestion
from problog_lite.language.spelling import condition_text
from problog_lite.language.syntax import Name
from problog_lite.language.terms import Real, String, Term, constants_in, term_text
from problog_lite.language.value_lookup import Values
from problog_lite.network.variable import TRUE_FALSE

if TYPE_CHECKING:
    from problog_lite.rules.atoms import Atoms

_COUNTING = frozenset({"is", "between", "succ", "length"})
_MOST_HINTS = 50


class UnknownNameError(IncompleteError):
    """Nothing defines or declares this name."""


class NameResolver:
    """A name matches exactly, or else by letter case alone where only one name does."""

    def __init__(
        self, tabled: dict[str, Values], atoms: "Atoms | None", queried: list[Term]
    ) -> None:
        self.tabled, self.atoms, self._queried = tabled, atoms, queried
        self._hinted: set[str] = set()

    def lookup(self, mention: Name) -> tuple[str, Values]:
        name = mention.name
        if name in self.tabled:
            return name, self.tabled[name]
        if mention.term and not mention.term.is_ground and not self._by_case.get(name.casefold()):
            raise KBError(
                f"{name} holds a logic variable, so it has no one probability. To list its "
                f"instances, ask P({name}) as a question of its own; in Python, with `ask`.",
                mention.place,
            )
        if self.atoms and (atom := self._atom(mention, self.atoms)):
            return atom, TRUE_FALSE
        alike = self._by_case.get(name.casefold(), [])
        if len(alike) == 1:
            return self.lookup(Name(alike[0], mention.place))
        if alike:
            message = f"{name} could be {' or '.join(alike)}. Write it with the same letter case."
            raise KBError(message, mention.place)
        raise self._unknown(mention)

    def is_pattern(self, mention: Name) -> bool:
        """Whether the mention stands for many atoms, as `path(1, X)` does."""
        is_open = mention.term is not None and not mention.term.is_ground
        return is_open and mention.name.casefold() not in self._by_case

    def is_predicate(self, mention: Name | None) -> bool:
        """Whether the model has atoms of this functor and arity."""
        if mention is None or mention.term is None:
            return False
        indicator = (mention.term.functor, len(mention.term.arguments))
        if self.atoms:
            return indicator in self.atoms.program.defined
        return mention.name in self.tabled

    def stray_constant(self, term: Term) -> str | None:
        """A sentence about a constant of the atom that the program has nowhere, if there is one."""
        assert self.atoms
        known = self.atoms.program.constants
        counts = not _COUNTING.isdisjoint(known)
        for constant in sorted(constants_in(getattr(term, "arguments", ())) - known, key=term_text):
            is_number = isinstance(constant, int | Real)
            if not (is_number and counts) and constant not in (".", "[]"):
                words = [term_text(each) for each in known if isinstance(each, str | String)]
                hint = "" if is_number else suggestion(term_text(constant), words)
                return f"{term_text(constant)} appears nowhere in the program.{hint}"
        return None

    def _atom(self, mention: Name, atoms: "Atoms") -> str | None:
        program = atoms.program
        if mention.term is None:
            return atoms.want(mention.name, ()) if (mention.name, 0) in program.defined else None
        functor, arguments = mention.term.functor, mention.term.arguments
        functors = [functor]
        if (functor, len(arguments)) not in program.headed:
            wanted = (functor.casefold(), len(arguments))
            functors = [name for name, n in program.headed if (name.casefold(), n) == wanted]
        if len(functors) != 1 or not mention.term.is_ground:
            return None
        name = atoms.want(functors[0], arguments)
        if name not in self.tabled and (stray := self.stray_constant(mention.term)):
            is_meant = mention.term in self._queried or all(type(a) is int for a in arguments)
            if not (is_meant and atoms.is_derived(name)):
                raise UnknownNameError(stray, mention.place)
        return name

    @cached_property
    def _by_case(self) -> dict[str, list[str]]:
        defined = self.atoms.program.defined if self.atoms else ()
        spellings: dict[str, list[str]] = {}
        for name in dict.fromkeys([*self.tabled, *sorted(n for n, arity in defined if not arity)]):
            spellings.setdefault(name.casefold(), []).append(name)
        return spellings

    def _unknown(self, mention: Name) -> KBError:
        name = mention.name
        # A hint takes a search of all the names, and only a file's first errors are shown.
        self._hinted.add(name)
        if len(self._hinted) > _MOST_HINTS:
            return UnknownNameError(f"Nothing defines {name}.", mention.place)
        hint = suggestion(name, [names[0] for names in self._by_case.values()])
        for owner, values in self.tabled.items():
            if name in values and values != TRUE_FALSE:
                hint = did_you_mean(name, condition_text(owner, values, values.index(name)))
        if self.atoms and not hint:
            functor, arity = (name, 0)
            if mention.term:
                functor, arity = mention.term.functor, len(mention.term.arguments)
            if (functor, arity) not in self.atoms.program.defined:
                error = self.atoms.program.undefined_error(functor, arity)
                return UnknownNameError(error.message, mention.place, error.hint)
        return UnknownNameError(f"Nothing defines {name}.{hint}", mention.place, hint)

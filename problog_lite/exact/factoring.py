"""Factor a polynomial in any number of symbols."""

from flint import fmpq_mpoly, fmpq_mpoly_ctx, fmpz_mpoly


def factored(polynomial: fmpz_mpoly) -> tuple[int, list[tuple[fmpz_mpoly, int]]]:
    """A whole coefficient, and the irreducible factors with their powers.

    The work is done over the rationals, since python-flint's `fmpz_mpoly.factor` overflows when it
    sorts two factors with coefficients of over 31 bits.
    """
    ring = polynomial.context()
    content, factors = fmpq_mpoly(polynomial, fmpq_mpoly_ctx.from_context(ring)).factor()
    return int(content), [
        (ring.from_dict({powers: times.p for powers, times in factor.terms()}), int(power))
        for factor, power in factors
    ]

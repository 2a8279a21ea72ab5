"""95% confidence intervals from a value and its variance: for a share, an amount, and a signed value.

``scipy.special`` is imported where it is used, so that scoring one reply does not wait for it.
"""

import math

Interval = tuple[float, float]

TAIL = 0.025
_Z = 1.959963984540054  # the normal quantile that leaves TAIL above it
_PSEUDO_GRAPH = 0.5


def _t(freedom: float) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(freedom, 1 - TAIL))


def effective_size(share: float, variance: float, graphs: int, end: float) -> float:
    """How many independent right-or-wrong answers would measure a share with this variance.

    A sample can miss the rare graphs on which a model does very differently, and may not vary at all. So it is given
    half a pseudo-graph that scores ``end``, which is 0 or 1. Graphs that are each all right or all wrong count as one
    answer each:

    >>> round(effective_size(1.0, 0.0, graphs=20, end=0))
    20
    """
    weight = _PSEUDO_GRAPH / (graphs + _PSEUDO_GRAPH)
    mean = share + weight * (end - share)
    variance_of_a_graph = (1 - weight) * ((graphs - 1) * variance + weight * (end - share) ** 2)
    return graphs * mean * (1 - mean) / variance_of_a_graph


def korn_graubard(share: float, variance: float, graphs: int, freedom: float) -> Interval:
    """The interval of a share from 0 to 1: Clopper-Pearson at the effective sample size (Korn and Graubard, 1998).

    >>> [round(bound, 3) for bound in korn_graubard(1.0, 0.0, graphs=20, freedom=19)]
    [0.832, 1.0]
    """
    from scipy.special import betaincinv

    discount = (_Z / _t(freedom)) ** 2  # for the error in the variance itself

    def lower_bound(share: float) -> float:
        if share < 1e-12:
            return 0.0
        size = effective_size(share, variance, graphs, end=0)
        # One answer a graph is the worst case, for which Clopper-Pearson is exact without the discount.
        size = max(size * discount, min(size, graphs))
        return float(betaincinv(size * share, size * (1 - share) + 1, TAIL))

    return lower_bound(share), 1 - lower_bound(1 - share)


def gamma(amount: float, variance: float, freedom: float) -> Interval:
    """The interval of a positive amount with no top, such as a mean error. It is ``korn_graubard``'s Poisson limit."""
    from scipy.special import gammaincinv

    count = amount**2 / variance * (_Z / _t(freedom)) ** 2
    return float(gammaincinv(count, TAIL)) * amount / count, float(gammaincinv(count + 1, 1 - TAIL)) * amount / count


def student(value: float, variance: float, freedom: float) -> Interval:
    """Student's t interval."""
    half_width = _t(freedom) * math.sqrt(variance)
    return value - half_width, value + half_width


def student_p_value(value: float, variance: float, freedom: float) -> float:
    """The two-sided p-value of a true value of zero. It is under 0.05 when ``student`` leaves zero out."""
    from scipy.special import stdtr

    return 2 * float(stdtr(freedom, -abs(value) / math.sqrt(variance)))

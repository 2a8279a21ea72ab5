"""The warning for a run that lost too many replies for its score to be the model's."""

from collections.abc import Mapping

MOST_LOST = 0.02  # of a run's replies

_REMEDIES = {
    "cut_off": ("cut off", "raise the budget, as with --gen_kwargs max_new_tokens=16384"),
    "failed": ("failed", "check the server and run it again"),
    "unreadable": ("unreadable", "read some in `vgcure report`, and if they stop short, raise max_new_tokens"),
}


def loss_warning(shares: Mapping[str, float]) -> str | None:
    """One line, from the share of replies that were lost in each way; None if they are few."""
    if sum(shares.values()) <= MOST_LOST + 1e-9:
        return None
    worst_first = sorted((name for name in _REMEDIES if shares.get(name)), key=lambda name: -shares[name])
    parts = [f"{shares[name]:.1%} {_REMEDIES[name][0]} ({_REMEDIES[name][1]})" for name in worst_first]
    return f"the score may be too low, as replies were lost: {'; '.join(parts)}."

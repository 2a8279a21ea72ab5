"""The naming schemes that ``--names`` offers."""

from collections.abc import Callable
from random import Random
from string import ascii_uppercase

# Concrete nouns that neither a prompt nor a likely reply uses for anything else.
WORDS = tuple(
    """
    acorn anchor apple badge banjo barn basil beach bell berry boat bread brick broom cabin camel candy
    canoe cedar chair cliff cloud coat coral crab crow daisy deer desk drum duck eagle fern flute fork
    fox frog goat grape harp hawk honey horse igloo ivy jar kite lake lamb lamp lemon lily lion llama
    mango maple melon mint moon moth mouse nest oak olive onion otter owl panda peach pear piano plum
    pond quilt raven rice river robin rose salad scarf shark sheep shoe snail snow sock sofa spoon swan
    tent tiger toast torch tulip vase wagon whale wolf zebra
    """.split()  # noqa: SIM905
)


def letters(count: int) -> list[str]:
    """``A`` to ``Z``, then ``A2`` to ``Z2`` and so on without ``E`` and ``R``, which number other things."""
    names = list(ascii_uppercase)
    names += [f"{letter}{turn}" for turn in range(2, 6) for letter in ascii_uppercase if letter not in "ER"]
    return names[:count]


NAMINGS: dict[str, Callable[[int, Random], list[str]]] = {
    "default": lambda count, rng: [f"E{number}" for number in range(1, count + 1)],
    "letters": lambda count, rng: letters(count),
    "words": lambda count, rng: rng.sample(WORDS, count),
}

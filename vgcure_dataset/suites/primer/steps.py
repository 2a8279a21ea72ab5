"""What each step's pictures are like."""

from typing import NamedTuple

from ...graphs.drawing.styles import PLAIN, TANGLED, THICK_CURVES, THIN_CURVES, Style

LETTERS = tuple("BCDFGHJKLMNPRSTVWXYZ")  # none is a word, or looks like a node's outline
NUMBERED = tuple(f"E{number}" for number in range(1, 100))


class Step(NamedTuple):
    name: str  # the ``variant`` and ``structure`` of its rows
    nodes: int
    edges: int
    side: int  # of the picture, in pixels
    style: Style
    bend: float = 0  # how far a line may swing aside, as a share of its length

    @property
    def has_separate_lines(self) -> bool:
        return self.nodes == 2 * self.edges

    @property
    def names(self) -> tuple[str, ...]:
        return NUMBERED if self.bend else LETTERS

    @property
    def radius(self) -> int:
        return 26 if self.bend else 17  # the first is the ladder's


STEPS = (
    Step("step_1", 4, 2, 224, PLAIN),
    Step("step_2", 6, 3, 224, PLAIN),
    Step("step_3", 5, 4, 224, PLAIN),
    Step("step_4", 4, 2, 320, THICK_CURVES, 0.3),
    Step("step_5", 6, 3, 320, THICK_CURVES, 0.3),
    Step("step_6", 5, 4, 320, THICK_CURVES, 0.3),
    Step("step_7", 5, 4, 512, THIN_CURVES, 0.45),
    Step("step_8", 6, 6, 768, THIN_CURVES, 0.6),
    Step("step_9", 7, 8, 1120, TANGLED, 0.75),
)
BY_NAME = {step.name: step for step in STEPS}

"""How marks look. A style never decides what is drawn."""

from dataclasses import dataclass
from typing import Literal

# Fills and lines that a question may name, so each must be plainly its basic colour.
COLOURS = {
    "red": "#f04438",
    "orange": "#ff9a1f",
    "yellow": "#ffee33",
    "green": "#45c24f",
    "blue": "#3f8cff",
    "purple": "#b06cf0",
}


@dataclass(frozen=True)
class Style:
    name: str
    shape: Literal["circle", "ellipse", "box", "dot"] = "circle"
    font: str = "DejaVuSans.ttf"
    background: str = "#ffffff"
    ink: str = "#000000"
    label_ink: str = "#0b3fb0"
    fill: str = "#ffffff"
    colourful: bool = False  # each node gets a random one of COLOURS
    beside: bool = False  # labels stand beside their edges, not on them
    line_width: float = 2.0
    wrap: int = 14  # characters a line
    curved: bool = False  # edges are long curves that cross many times


# What --style offers.
STYLES = {
    style.name: style
    for style in (
        Style("default"),
        Style("paper", shape="ellipse", font="DejaVuSerif.ttf", label_ink="#000000", beside=True),
        Style("filled", colourful=True),
        Style("boxes", shape="box", fill="#eef1f5"),
        Style("dark", background="#14171c", ink="#f2f2f2", label_ink="#ffd866", fill="#2b313b"),
    )
}
KNOWLEDGE = Style("knowledge", shape="ellipse", label_ink="#000000", wrap=12)
SIGNED = Style("signed", font="DejaVuSans-Bold.ttf", line_width=5.0)
BOLD = Style("bold", font="DejaVuSans-Bold.ttf", fill="#dcebff")
DOTS = Style("dots", shape="dot", ink="#555555", fill="#0b3fb0", line_width=1.2)
TANGLED = Style("tangled", line_width=1.6, curved=True)
PLAIN = Style("plain", font="DejaVuSans-Bold.ttf", line_width=3.0)
THICK_CURVES = Style("thick_curves", line_width=3.6, curved=True)
THIN_CURVES = Style("thin_curves", line_width=2.4, curved=True)

_OTHERS = (KNOWLEDGE, SIGNED, BOLD, DOTS, TANGLED, PLAIN, THICK_CURVES, THIN_CURVES)
ALL_STYLES = STYLES | {style.name: style for style in _OTHERS}

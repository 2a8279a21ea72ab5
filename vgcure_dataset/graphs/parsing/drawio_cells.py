"""The cells that a draw.io file shows: its shapes, lines and labels, with their text and their places."""

import base64
import re
import warnings
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import unquote
from xml.etree.ElementTree import Element, fromstring

from ...core.support.errors import VGCureError

MOST_BYTES = 20_000_000  # of a page once it is inflated, with any pictures that it embeds
MOST_CELLS = 2_000  # each shape's place is compared with every other's
MOST_LEVELS = 50
MOST_TEXT = 500_000  # characters in all labels, with their markup

_BEFORE_BLOCK = re.compile(r"(?=</?(?:br|div|p|li|t[dhr]|h[1-6r]|pre|blockquote)\b)", re.I)
_UNSEEN = re.compile(r"display:\s*none|visibility:\s*hidden|font-size:\s*0(?![.\d])")  # as pasting leaves in labels


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def holds(self, other: "Box") -> bool:
        """Whether it is the larger, and lies under the other's centre."""
        x, y = other.centre.real, other.centre.imag
        return self.left < x < self.right and self.top < y < self.bottom and self.area >= other.area

    @property
    def centre(self) -> complex:
        return complex(self.left + self.right, self.top + self.bottom) / 2

    @property
    def area(self) -> float:
        return (self.right - self.left) * (self.bottom - self.top)


@dataclass(frozen=True, eq=False)
class Cell:
    id: str
    attributes: Mapping[str, str]
    style: Mapping[str, str]  # a bare word, such as "text", has an empty value
    text: str
    box: Box
    parent: "Cell | None"
    is_shown: bool

    @property
    def is_edge(self) -> bool:
        return self.attributes.get("edge") == "1"

    @property
    def lineage(self) -> Iterator["Cell"]:
        """Itself, and all that hold it."""
        cell: Cell | None = self
        while cell:
            yield cell
            cell = cell.parent

    def is_a(self, *shapes: str) -> bool:
        return any(shape in self.style or self.style.get("shape") == shape for shape in shapes)

    def __str__(self) -> str:
        return repr(self.text[:40]) if self.text else f"with the id {self.id}"


def _model(page: Element) -> Element:
    """A compressed page is XML that was percent-encoded, deflated and put in base 64."""
    if len(page) or not (packed := (page.text or "").strip()):
        return page
    inflater = zlib.decompressobj(-zlib.MAX_WBITS)
    text = unquote(inflater.decompress(base64.b64decode(packed), MOST_BYTES))
    if not inflater.eof:
        raise ValueError(f"its page is cut off, or inflates to over {MOST_BYTES:,} bytes")
    if "<!ENTITY" in text:
        raise ValueError("it defines XML entities")
    return fromstring(text)


def _only_page(root: Element, title: str) -> Element:
    models = map(_model, root.findall("diagram") or [root])
    drawn = (model for model in models if any({"vertex", "edge"} & set(cell.attrib) for cell in model.iter("mxCell")))
    page = next(drawn, root)
    if next(drawn, None) is not None:
        raise VGCureError(f"{title} has several pages; save the page that is meant in a file of its own.")
    return page


def _plain(markup: str) -> str:
    from bs4 import BeautifulSoup  # slow to import

    markup = re.sub(r"<(?![^<>]*>)", "&lt;", markup)  # html.parser takes quadratic time over tags that never close
    with warnings.catch_warnings(action="ignore"):  # of a label that looks like an address
        soup = BeautifulSoup(_BEFORE_BLOCK.sub(" ", markup), "html.parser")
    for element in soup.find_all(style=_UNSEEN):
        element.extract()
    return soup.get_text()


def _text(attributes: Mapping[str, str], style: Mapping[str, str], parent: Cell | None) -> str:
    if style.get("noLabel") == "1" or style.get("textOpacity") == "0":
        return ""
    label = attributes.get("label", attributes.get("value", ""))
    if attributes.get("placeholders") == "1":
        scopes = [attributes, *(cell.attributes for cell in (parent.lineage if parent else ()))]
        if name := attributes.get("placeholder"):
            label = f"%{name}%"
        for name in dict.fromkeys(re.findall(r"%([^%\s\"'=;]+)%", label)):
            value = next((scope[name] for scope in scopes if name in scope), None)
            if value is None or len(label) + len(value) * label.count(f"%{name}%") > MOST_TEXT:
                raise ValueError(f"the placeholder %{name}% has no value among its shape's data that can be used")
            label = label.replace(f"%{name}%", value)
    shown = _plain(label) if style.get("html") == "1" and label else label
    return " ".join(re.sub("[\u200b\ufeff\xad]", "", shown).split())


def _box(element: Element, parent: Cell | None) -> Box:
    geometry = element.find(".//mxGeometry")
    given = {} if geometry is None else geometry.attrib
    x, y, width, height = (float(given.get(key) or 0) for key in ("x", "y", "width", "height"))
    outer = parent.box if parent else Box(0, 0, 0, 0)
    if given.get("relative") == "1" and parent and not parent.is_edge:
        x, y = x * (outer.right - outer.left), y * (outer.bottom - outer.top)
    return Box(outer.left + x, outer.top + y, outer.left + x + width, outer.top + y + height)


def read_cells(root: Element, title: str) -> dict[str, Cell]:
    """The cells of a file's one page, by their ids."""
    listed = _only_page(root, title).findall(".//root/*")
    elements = {element.get("id") or f"#{number}": element for number, element in enumerate(listed)}
    if len(elements) < len(listed):
        raise ValueError("two of its cells have one id")
    if len(elements) > MOST_CELLS:
        raise VGCureError(f"{title} has over {MOST_CELLS:,} shapes and lines; give a smaller diagram.")
    if sum(len(element.get("label") or element.get("value", "")) for element in listed) > MOST_TEXT:
        raise ValueError(f"its labels have over {MOST_TEXT:,} characters")
    cells: dict[str, Cell] = {}

    def cell(key: str, level: int = 0) -> Cell:
        if level > MOST_LEVELS:
            raise ValueError("its groups hold each other, or are nested too deeply")
        if key not in cells:
            element = elements[key]
            # A cell with a link or data of its own is wrapped in an <object> or a <UserObject>, which has its label.
            attributes = element.attrib | next(element.iter("mxCell"), element).attrib
            parent = cell(attributes["parent"], level + 1) if attributes.get("parent") in elements else None
            style = dict(entry.strip().partition("=")[::2] for entry in attributes.get("style", "").split(";"))
            is_shown = attributes.get("visible") != "0" and (parent is None or parent.is_shown)
            text = _text(attributes, style, parent) if is_shown else ""
            cells[key] = Cell(key, attributes, style, text, _box(element, parent), parent, is_shown)
        return cells[key]

    return {key: cell(key) for key in elements}

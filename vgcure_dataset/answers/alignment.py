"""Matching the nodes of a transcription to the picture's, one to one: by their text, and namesakes by their edges."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from ..core.namesakes import shown
from .reading.documents import Edge
from .reading.spelling import Spelling, key, likeness

FARTHEST = 12  # steps from a node at which it may still differ from its namesake
MOST_PASSES = 3

Steps = Mapping[str, Sequence[tuple[tuple[bool, str], str]]]  # at each node: (whether it leaves, label), other end


class Alignment(NamedTuple):
    """Both lists of edges in the picture's names. Namesakes that the reply can only name are one node in both."""

    given: list[Edge]
    wanted: list[Edge]
    slips: dict[str, str]  # the picture's names that the reply misspells, with its spelling


class _Group(NamedTuple):
    """Nodes that their text does not tell apart."""

    given: list[str]
    wanted: list[str]


def _ends(edges: Iterable[Edge]) -> list[str]:
    return list(dict.fromkeys(name for edge in edges for name in edge[:2]))


def _groups(names: Sequence[str], spelling: Spelling) -> tuple[list[_Group], list[str]]:
    """The groups, and those of the reply's names that are slips. A slip takes only a node that no name has taken."""
    groups = {text: _Group([], list(nodes)) for text, nodes in spelling.by_key.items()}
    for name in names:
        if key(name) in groups:
            groups[key(name)].given.append(name)
    near = {name: groups[text] for name in names if key(name) not in groups and (text := spelling.slip_for(name))}
    slips: list[str] = []
    for name in sorted(near, key=lambda name: -likeness(name, near[name].wanted[0])):
        is_repeated = any(shown(name) == shown(slip) for slip in slips if slip in near[name].given)
        if len(near[name].given) < len(near[name].wanted) or is_repeated:
            near[name].given.append(name)
            slips.append(name)
    return [part for group in groups.values() if group.given for part in _split(group)], slips


def _split(group: _Group) -> list[_Group]:
    """Names such as "Done" and "Done?" are apart, if the reply has both."""
    texts = dict.fromkeys(map(shown, group.wanted))
    are_namesakes = all(name != shown(name) for name in group.wanted)
    if are_namesakes or texts.keys() != set(map(shown, group.given)):
        return [group]
    return [_Group(*([name for name in side if shown(name) == text] for side in group)) for text in texts]


def _steps(edges: Iterable[Edge], directed: bool) -> Steps:
    steps = defaultdict(list)
    for source, target, label in edges:
        steps[source].append(((directed, key(label)), target))
        steps[target].append(((False, key(label)), source))
    return steps


def _surroundings(steps: Steps, colours: Mapping[str, int], codes: dict[Hashable, int]) -> dict[str, list[int]]:
    """For each node and each distance, a number for all that lies within it (colour refinement)."""
    found = {node: [colour] for node, colour in colours.items()}
    for depth in range(FARTHEST):
        for node, own in found.items():
            around = frozenset(Counter((way, found[end][depth]) for way, end in steps[node] if end in found).items())
            own.append(codes.setdefault((own[depth], around), len(codes)))
    return found


class _Matcher:
    """Finds which namesake is which. The best match is a hard problem, so it is grown greedily and then improved."""

    def __init__(self, groups: Sequence[_Group], given: Steps, wanted: Steps) -> None:
        self.given, self.wanted = given, wanted
        by_degree = [sorted(group.given, key=lambda node: -len(given[node])) for group in groups]
        self.groups = [_Group(own[: 2 * len(g.wanted)], g.wanted) for own, g in zip(by_degree, groups, strict=True)]
        self.colours = [{node: n for n, group in enumerate(self.groups) for node in group[side]} for side in (0, 1)]
        self.match = {g.given[0]: g.wanted[0] for g in self.groups if len(g.given) == len(g.wanted) == 1}
        self.arcs = {(node, way, end) for node, steps in wanted.items() for way, end in steps}
        self.plain_arcs = {(node, way[0], end) for node, way, end in self.arcs}

    def _agreement(self, node: str) -> int:
        """Its edges that are right. One counts twice if its label is right too."""
        own = self.match.get(node, "")
        steps = [(way, self.match.get(end, "")) for way, end in self.given[node]] if own else []
        return sum(((own, way, end) in self.arcs) + ((own, way[0], end) in self.plain_arcs) for way, end in steps)

    def _grow(self) -> None:
        codes: dict[Hashable, int] = {}
        ours = _surroundings(self.given, self.colours[0], codes)
        theirs = _surroundings(self.wanted, self.colours[1], codes)
        left = [node for node in ours if node not in self.match]
        matched_neighbors = Counter(end for node in self.match for _, end in self.given[node])
        while left:
            node = max(left, key=matched_neighbors.__getitem__)
            left.remove(node)
            taken, ranks = set(self.match.values()), {}
            for other in (other for other in self.groups[ours[node][0]].wanted if other not in taken):
                self.match[node] = other
                alike = sum(a == b for a, b in zip(ours[node], theirs[other], strict=True))
                ranks[other] = (alike > FARTHEST, self._agreement(node), alike)
            if ranks:
                self.match[node] = max(ranks, key=ranks.__getitem__)
                matched_neighbors.update(end for _, end in self.given[node])

    def _swap(self, one: str, other: str) -> None:
        first, second = self.match.pop(one, None), self.match.pop(other, None)
        self.match |= {node: taken for node, taken in ((one, second), (other, first)) if taken}

    def _improve(self, group: _Group) -> bool:
        """Swap two namesakes wherever that makes more edges right. A node that no name took is held by a stand-in."""
        free = [node for node in group.wanted if node not in self.match.values()]
        self.match |= {f"\n{node}": node for node in free}
        improved = False
        for one, other in combinations([*group.given, *(f"\n{node}" for node in group.wanted)], 2):
            if one in self.match or other in self.match:
                before = self._agreement(one) + self._agreement(other)
                self._swap(one, other)
                if self._agreement(one) + self._agreement(other) > before:
                    improved = True
                else:
                    self._swap(one, other)
        return improved

    def best(self) -> dict[str, str]:
        self._grow()
        for _ in range(MOST_PASSES):
            is_whole = all(self._agreement(node) == 2 * len(self.given[node]) for node in self.colours[0])
            if is_whole or not sum(self._improve(group) for group in self.groups if max(map(len, group)) > 1):
                break
        return self.match


def _renamed(edges: Iterable[Edge], names: Mapping[str, str]) -> list[Edge]:
    return [Edge(names.get(source, source), names.get(target, target), label) for source, target, label in edges]


def align(given: Sequence[Edge], wanted: Sequence[Edge], nodes: Sequence[str], directed: bool) -> Alignment:
    """Match the reply's nodes to ``nodes``, which are the picture's. A node with no match keeps a name of its own.

    >>> wanted = [Edge("Pay the bill", "End ‹1›"), Edge("Leave", "End ‹2›")]
    >>> given = [Edge("Leave", "End ‹1›"), Edge("Pay the bil", "End ‹2›")]
    >>> found = align(given, wanted, ["Pay the bill", "Leave", "End ‹1›", "End ‹2›"], directed=True)
    >>> found.given == wanted[::-1], found.slips
    (True, {'Pay the bill': 'Pay the bil'})
    """
    names, spelling = _ends(given), Spelling(nodes)
    if set(names) <= set(nodes) and len(spelling.by_key) == len(nodes):
        return Alignment(list(given), list(wanted), {})
    groups, slips = _groups(names, spelling)
    pooled = [group for group in groups if all(name == shown(name) for name in group.given)]
    ours, theirs = ({name: shown(group.wanted[0]) for group in pooled for name in group[side]} for side in (0, 1))
    given, wanted = _renamed(given, ours), _renamed(wanted, theirs)
    match = {name: name for name in ours.values()}
    if rest := [group for group in groups if group not in pooled]:
        settled = [_Group([name], [name]) for name in match]
        match = _Matcher([*settled, *rest], _steps(given, directed), _steps(wanted, directed)).best()
    extras = {name: f"{shown(name)} ‹extra›" for group in rest for name in group.given if name not in match}
    spellings = {match[ours.get(slip, slip)]: shown(slip) for slip in slips if ours.get(slip, slip) in match}
    return Alignment(_renamed(given, match | extras), wanted, spellings)

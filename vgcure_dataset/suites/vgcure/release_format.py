"""The format of the VGCure authors' released questions, and of the prediction files that their script writes."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from ...core import Row

TASK_KEYS = {
    "node_number_query": "NNu",
    "edge_number_query": "EN",
    "directed_check": "DC",
    "degree_query": "DQ",
    "neighbor_query": "NQ",
    "nested_node_query": "NN",
    "conjunctive_relation_query": "CR",
    "common_neighbor_check": "CN",
    "common_out_neighbor_check": "CN",
    "relational_analogy_query": "RA",
    "shared_relation_in_neighbor_query": "SRN",
    "nested_relation_query": "NR",
    "connective_path_query": "CP",
}
_STRUCTURES = {"pubchemqc": "pubchem", "social_network": "social"}
_IMAGE = re.compile(r"(?:^|/)(([a-z_]+?)_(directed|undirected)_akg_images/(\d+)\.png)$")
_NAME = re.compile(r"\b[ER]\d+\b")


@dataclass(frozen=True)
class Sample:
    config: str
    key: str  # qa, fc_sup or fc_ref
    question: str
    instruction: str
    answer: str
    contradicted: bool
    entry: Mapping[str, Any]

    @property
    def format(self) -> str:
        return self.key[:2]

    @property
    def text(self) -> str:
        """The question or claim and its instruction, exactly as they are stored."""
        return self.entry["question" if self.key == "qa" else "claim"]


def is_record(value: Any) -> bool:
    return isinstance(value, dict) and "graph_image" in value and isinstance(value.get("task"), dict)


def _contradicted(code: str, entries: Mapping[str, Any]) -> bool:
    """Whether the claim labelled False repeats the true one, or asserts part of the record's own QA answer."""
    claim = entries["fc_ref"]["claim"]
    if claim == (entries.get("fc_sup") or {}).get("claim"):
        return True
    if code not in ("NN", "CR", "RA", "SRN", "NR") or not entries.get("qa"):
        return False
    asked, claimed = (Counter(_NAME.findall(text.split("\n")[0])) for text in (entries["qa"]["question"], claim))
    return asked <= claimed and set(claimed - asked) <= set(_NAME.findall(entries["qa"]["answer"]))


class ReleasedSample:
    """One line of a file: a picture, and the samples of some tasks. Raises ``ValueError`` if it is not that."""

    def __init__(self, value: Any) -> None:
        match = _IMAGE.search(str(value["graph_image"])) if is_record(value) else None
        if not match:
            raise ValueError("no graph_image and task of the release's form")
        self.image, self.directed = match[1], match[3] == "directed"
        self.structure = _STRUCTURES.get(match[2], match[2])
        self.graph_id = f"{self.structure}-{match[3][0]}-{int(match[4]):04}"
        try:
            self.samples = list(self._samples(value["task"]))
        except (KeyError, TypeError, AttributeError) as error:
            raise ValueError(f"an entry lacks {error}") from error

    @staticmethod
    def _samples(tasks: Mapping[str, Any]) -> Iterator[Sample]:
        for name, entries in tasks.items():
            code = TASK_KEYS[name]
            for key in ("qa", "fc_sup", "fc_ref"):
                entry = (entries or {}).get(key)
                if not entry or (key == "qa" and code in ("DC", "CN")):  # the paper does not use those questions
                    continue
                text, answer = (entry["question"], entry["answer"]) if key == "qa" else (entry["claim"], entry["label"])
                question, _, instruction = text.partition("\n")
                contradicted = key == "fc_ref" and _contradicted(code, entries)
                yield Sample(f"{code}_{key[:2]}", key, question, instruction, str(answer), contradicted, entry)

    @property
    def sizes(self) -> Row:
        """The node and edge counts, if this record has the questions that ask for them."""
        answers = {sample.config: sample.answer for sample in self.samples}
        if not {"NNu_qa", "EN_qa"} <= answers.keys():
            return {}
        return {"num_nodes": int(answers["NNu_qa"]), "num_edges": int(answers["EN_qa"])}

"""Training on all of a picture's rows in one sequence, in which no question sees another.

Rows that start alike share those tokens, so a picture's rows form a tree. Each token keeps the position that it has in
its own row, and attends only to its ancestors. The loss and its gradients are therefore those of separate rows.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ..core.support.errors import VGCureError

# Model types whose packed loss and gradients are tested against separate rows.
PACKED_TYPES = (
    *("idefics3", "smolvlm", "internvl", "llava", "llava_onevision", "glm4v"),
    *("qwen2_vl", "qwen2_5_vl", "qwen3_vl"),
)
NO_LOSS = -100  # the label of a token that is not to be predicted
NO_PARENT = -1
_TOKEN_TYPES = ("mm_token_type_ids", "token_type_ids")  # of a processor's outputs; text has the type 0

Example = Mapping[str, Any]


def why_not_packed(model: Any) -> str | None:
    """Why a model's rows cannot be packed; None if they can."""
    from ..evaluation.local.generation import takes_a_packed_mask

    if not takes_a_packed_mask(model):
        return "it has sliding windows, linear attention or flash attention, which cannot take the mask"
    if model.config.model_type not in PACKED_TYPES:
        return f"packing has not been tested with the architecture {model.config.model_type}"
    return None


class Tokens(NamedTuple):
    """A row's tokens after its pictures."""

    question: list[int]
    answer: list[int]


@dataclass
class Forest:
    """Tokens in the order of the packed sequence. A token's parent is the one before it in its own row."""

    tokens: list[int] = field(default_factory=list)
    labels: list[int] = field(default_factory=list)
    parents: list[int] = field(default_factory=list)
    depths: list[int] = field(default_factory=list)

    def _add(self, token: int, parent: int, label: int = NO_LOSS) -> int:
        self.tokens.append(token)
        self.labels.append(label)
        self.parents.append(parent)
        self.depths.append(0 if parent == NO_PARENT else self.depths[parent] + 1)
        return len(self.tokens) - 1

    def add_tree(self, trunk: Sequence[int], rows: Sequence[Tokens]) -> None:
        """Add rows that all start with ``trunk``.

        >>> forest = Forest()
        >>> forest.add_tree([1], [Tokens([2, 3], [7]), Tokens([2, 4], [8])])
        >>> forest.tokens, forest.parents
        ([1, 2, 3, 7, 4, 8], [-1, 0, 1, 2, 1, 4])
        """
        shared: dict[tuple[int, int], int] = {}
        for question, answer in rows:
            parent = NO_PARENT
            for token in [*trunk, *question[:-1]]:
                if (parent, token) not in shared:
                    shared[parent, token] = self._add(token, parent)
                parent = shared[parent, token]
            # A label is predicted from the token before it in the sequence, so a question's last token is never shared.
            parent = self._add(question[-1], parent)
            for token in answer:
                parent = self._add(token, parent, label=token)

    def visible(self) -> np.ndarray:
        """Whether each token may attend to each token."""
        visible = np.eye(len(self.tokens), dtype=bool)
        for token, parent in enumerate(self.parents):
            if parent != NO_PARENT:
                visible[token] |= visible[parent]
        return visible


class PackingCollator:
    """A ``data_collator`` for TRL's ``SFTTrainer`` that encodes each picture of a batch once.

    It takes the rows that TRL's own collator takes, with ``prompt``, ``completion`` and ``images`` or ``image``, and
    the loss is on the completions. It saves work only if a picture's rows come in one batch, so keep them together and
    set ``train_sampling_strategy="sequential"``. The ``num_tokens`` that TRL logs then has no meaning.

    Args:
        model: The image-text model that will be trained.
        processor: Its processor.

    Raises:
        VGCureError: If the model's architecture cannot take packed rows.
    """

    def __init__(self, model: Any, processor: Any) -> None:
        from trl.trainer.sft_trainer import DataCollatorForVisionLanguageModeling

        if reason := why_not_packed(model):
            raise VGCureError(f"This model's rows cannot be packed, as {reason}; use TRL's own collator.")
        self.processor, self.picture_token, self.dtype = processor, model.config.image_token_id, model.dtype
        self.separately = DataCollatorForVisionLanguageModeling(processor, completion_only_loss=True)
        # Qwen's and GLM's positions have three axes, and a picture takes fewer of them than it has tokens.
        owner = next((part for part in model.modules() if hasattr(type(part), "get_rope_index")), None)
        self.rope_index = owner.get_rope_index if owner else None

    def _tokens(self, example: Example) -> tuple[list[int], Tokens]:
        """A row's tokens up to its last picture, which is one token as yet, and the rest."""
        from trl.data_utils import apply_chat_template, is_conversational, prepare_multimodal_messages

        texts = {"prompt": example["prompt"], "completion": example["completion"]}
        if is_conversational(texts):
            texts["prompt"] = prepare_multimodal_messages(texts["prompt"], images=example["images"])
            texts["completion"] = prepare_multimodal_messages(texts["completion"])
            texts = apply_chat_template(texts, self.processor)
        tokenizer = self.processor.tokenizer
        prompt, answer = tokenizer([texts["prompt"], texts["completion"]], add_special_tokens=False)["input_ids"]
        cut = max((place + 1 for place, token in enumerate(prompt) if token == self.picture_token), default=0)
        return prompt[:cut], Tokens(prompt[cut:], answer)

    def _by_picture(self, examples: Sequence[Example]) -> list[tuple[Example, list[Tokens]]]:
        """Rows that are the same up to their last picture: one of them whole, and the tokens of each."""
        groups: dict[object, tuple[Example, list[Tokens]]] = {}
        for given in examples:
            pictures = [given["image"]] if "image" in given else given["images"]
            example = {"prompt": given["prompt"], "completion": given["completion"], "images": pictures}
            start, rest = self._tokens(example)
            pixels = [(picture.size, picture.convert("RGB").tobytes()) for picture in pictures]
            groups.setdefault((*start, *pixels), (example, []))[1].append(rest)
        return list(groups.values())

    def _positions(self, batch: Mapping[str, Any]) -> Any:
        """The position of each token of some separate rows. The last two axes are the row and the token."""
        if self.rope_index is None:
            return batch["attention_mask"].cumsum(1) - 1
        names = ("input_ids", "attention_mask", "mm_token_type_ids", "image_grid_thw")
        return self.rope_index(**{name: batch.get(name) for name in names})[0]

    def __call__(self, examples: Sequence[Example]) -> dict[str, Any]:
        import torch

        groups = self._by_picture(examples)
        # One row of each picture goes the usual way. That prepares its pixels, and the tokens that stand for them.
        batch = dict(self.separately([dict(example) for example, _ in groups]))
        separate_positions = self._positions(batch)
        forest, positions = Forest(), []
        types: dict[str, list[Any]] = {name: [] for name in _TOKEN_TYPES if name in batch}
        for number, (_, rows) in enumerate(groups):
            whole = batch["input_ids"][number, batch["attention_mask"][number].bool()].tolist()
            rest = [*rows[0].question, *rows[0].answer]
            cut, first = len(whole) - len(rest), len(forest.tokens)
            if whole[cut:] != rest or not rows[0].question:
                raise VGCureError("This processor changes the text after a picture; train without packing.")
            forest.add_tree(whole[:cut], rows)
            # A token has the position and type of the first row's at its depth. Past the trunk, all are plain text.
            depths = torch.tensor(forest.depths[first:])
            within = depths.clamp(max=cut)
            positions.append(separate_positions[..., number, within] + depths - within)
            for name, parts in types.items():
                parts.append(batch[name][number, within])
        hidden = torch.from_numpy(~forest.visible())
        mask = torch.zeros(hidden.shape, dtype=self.dtype).masked_fill(hidden, torch.finfo(self.dtype).min)
        return batch | {
            "input_ids": torch.tensor([forest.tokens]),
            "labels": torch.tensor([forest.labels]),
            "attention_mask": mask[None, None],
            "position_ids": torch.cat(positions, -1).unsqueeze(-2),
            **{name: torch.cat(parts)[None] for name, parts in types.items()},
        }

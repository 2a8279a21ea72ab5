"""The parts of an image-text model: which are tuned, and the reuse of a frozen encoder's work."""

import hashlib
import re
from collections import OrderedDict, defaultdict
from collections.abc import Iterator
from typing import Any

import torch
from accelerate.utils import send_to_device
from peft import LoraConfig
from torch.utils._pytree import tree_leaves, tree_map

from ..core.support.errors import VGCureError
from .presets import Settings

REMEMBERED_BYTES = 2_000_000_000  # of main memory, in each process


def _layers_by_part(model: Any) -> Iterator[tuple[str, str]]:
    """The name of each linear layer but the output one, with the part that it is in."""
    language, vision = (set(part.modules()) for part in (model.get_decoder(), model.get_encoder(modality="image")))
    for name, layer in model.named_modules():
        if not isinstance(layer, torch.nn.Linear) or layer is model.get_output_embeddings():
            continue
        if layer in language:
            yield name, "language"
        elif layer in vision and "merger" not in name:  # Qwen keeps its connector, the merger, inside its encoder
            yield name, "vision"
        else:
            yield name, "connector"


def _depth(layer: str) -> int:
    """The number of the block that a layer is in; -1 if it is in none."""
    return int(found[1]) if (found := re.search(r"\.(\d+)\.", layer)) else -1


def adapter_config(model: Any, settings: Settings) -> LoraConfig:
    """LoRA on the linear layers of the parts that are tuned. A connector with a rate of its own is tuned whole."""
    layers = {name: part for name, part in _layers_by_part(model) if part in settings.tune}
    for part in settings.tune:
        if part not in layers.values():
            raise VGCureError(f"This model's {part} has no linear layer to tune; leave it out of --tune.")
    blocks = sorted({_depth(name) for name, part in layers.items() if part == "vision"})
    frozen = blocks[: -settings.vision_blocks] if settings.vision_blocks else []
    whole = [name for name, part in layers.items() if part == "connector" and settings.connector_learning_rate]
    adapted = [
        name for name, part in layers.items() if name not in whole and not (part == "vision" and _depth(name) in frozen)
    ]
    return LoraConfig(
        r=settings.lora_rank, lora_alpha=settings.lora_alpha, target_modules=adapted, modules_to_save=whole or None
    )


def parameter_groups(model: Any, settings: Settings) -> list[dict[str, Any]]:
    """The weights that learn, by part, each with its learning rate."""
    rates = {"vision": settings.vision_learning_rate, "connector": settings.connector_learning_rate}
    groups: dict[str, list[Any]] = defaultdict(list)
    for name, part in _layers_by_part(model):
        groups[part] += [weights for weights in model.get_submodule(name).parameters() if weights.requires_grad]
    return [{"params": own, "lr": rates.get(part) or settings.learning_rate} for part, own in groups.items() if own]


def _each_tile(pixels: Any, options: dict[str, Any]) -> Iterator[tuple[Any, dict[str, Any]]]:
    """An encoder's input, cut into the smallest pieces that it encodes apart."""
    grids = options.get("grid_thw")  # Qwen lays all pictures' patches end to end, and gives each picture's shape
    for number, piece in enumerate(pixels.split(1 if grids is None else grids.prod(-1).tolist())):
        own = {name: value[number : number + 1] for name, value in options.items() if torch.is_tensor(value)}
        yield piece, options | own


def _tensors(value: Any) -> list[Any]:
    return list(filter(torch.is_tensor, tree_leaves(value)))


def _joined(*pieces: Any) -> Any:
    return torch.cat(pieces) if torch.is_tensor(pieces[0]) else pieces[0]


class RememberingEncoder:
    """Stands in for a frozen encoder's ``forward``, and keeps its output for the most recent tiles."""

    def __init__(self, forward: Any) -> None:
        self.forward = forward
        self.outputs: OrderedDict[bytes, Any] = OrderedDict()
        self.bytes = 0

    @torch.no_grad()
    def _encoded(self, pixels: Any, options: dict[str, Any]) -> Any:
        content = hashlib.blake2b()
        for tensor in (pixels, *_tensors(options)):
            content.update(tensor.flatten().view(torch.uint8).cpu().numpy())
        key = content.digest()
        if key not in self.outputs:
            self.outputs[key] = send_to_device(self.forward(pixels, **options), "cpu")
            self.bytes += sum(tensor.nbytes for tensor in _tensors(self.outputs[key]))
        self.outputs.move_to_end(key)
        output = self.outputs[key]
        while self.bytes > REMEMBERED_BYTES:
            self.bytes -= sum(tensor.nbytes for tensor in _tensors(self.outputs.popitem(last=False)[1]))
        return output

    def __call__(self, pixel_values: Any, **options: Any) -> Any:
        outputs = [self._encoded(*tile) for tile in _each_tile(pixel_values, options)]
        return send_to_device(tree_map(_joined, *outputs), pixel_values.device)


def reuse_frozen_encoder(model: Any) -> None:
    """If nothing in a model's vision encoder is tuned, have it encode a picture only the first time that it comes."""
    encoder = model.get_encoder(modality="image")
    if not any(parameter.requires_grad for parameter in encoder.parameters()):
        encoder.forward = RememberingEncoder(encoder.forward)

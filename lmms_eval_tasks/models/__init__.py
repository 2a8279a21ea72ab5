"""Model backends, registered through the ``lmms_eval.models`` entry point."""

from typing import Any


def manifests() -> list[Any]:
    from lmms_eval.models.registry_v2 import ModelManifest

    return [
        ModelManifest("vgcure_hf", simple_class_path=f"{__name__}.hf.VGCureHF"),
        ModelManifest("vgcure_api", simple_class_path=f"{__name__}.api.VGCureAPI"),
        ModelManifest("vgcure_baseline", simple_class_path=f"{__name__}.baseline.Baseline"),
    ]

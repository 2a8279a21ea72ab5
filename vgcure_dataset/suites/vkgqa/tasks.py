"""The 14 VKG-QA configs. Their forms are in the wording file under the same names."""

from ..base import Config

PAIRED = ("degree", "direction", "cycle", "connectivity")  # asked both with and without graph terms
_NEED_THE_PICTURE = ("colour", "spatial", "text")

CONFIGS = {
    task: Config(f"vkgqa_{task}", "vkgqa", task, title, category, answer_type, in_text=task not in _NEED_THE_PICTURE)
    for task, title, category, answer_type in (
        ("colour", "Colour", "perception", "colours"),
        ("existence", "Existence", "perception", "yesno"),
        ("counting", "Counting", "perception", "count"),
        ("spatial", "Spatial position", "perception", "names"),
        ("text", "Text extraction", "perception", "names"),
        ("degree", "Degree", "structure", "count"),
        ("direction", "Direction", "structure", "yesno"),
        ("cycle", "Cycles", "structure", "cycle"),
        ("connectivity", "Connectivity", "structure", "yesno"),
        ("triples", "Triple extraction", "structure", "triples"),
        ("one_hop", "One hop", "reasoning", "names"),
        ("multi_hop", "Several hops", "reasoning", "names"),
        ("superlative", "Superlative", "reasoning", "names"),
        ("conditional", "Conditional", "reasoning", "names"),
    )
}

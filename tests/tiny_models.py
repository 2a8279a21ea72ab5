"""Image-text models of each supported architecture, with tiny random weights and a byte tokenizer."""

import torch
import transformers as tf
from tokenizers import Tokenizer, decoders, models, pre_tokenizers

TEMPLATE = (
    "{% for m in messages %}<s>{{ m.role }}\n{% if m.content is string %}{{ m.content }}{% else %}"
    "{% for part in m.content %}{% if part.type == 'image' %}PICTURE{% else %}{{ part.text }}{% endif %}{% endfor %}"
    "{% endif %}</s>{% endfor %}{% if add_generation_prompt %}<s>assistant\n"
    "{% if enable_thinking %}<think>\n{% endif %}{% endif %}"
)
LAYERS = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2}
QWEN_TOKENS = {
    "image_token": "<|image_pad|>",
    "video_token": "<|video_pad|>",
    "vision_start_token": "<|vision_start|>",
    "vision_end_token": "<|vision_end|>",
}


def _tokenizer(**special):
    alphabet = sorted(pre_tokenizers.ByteLevel.alphabet())
    backend = Tokenizer(models.BPE({char: i for i, char in enumerate(alphabet)}, []))
    backend.pre_tokenizer, backend.decoder = pre_tokenizers.ByteLevel(add_prefix_space=False), decoders.ByteLevel()
    backend.add_special_tokens(["<s>"])
    return tf.PreTrainedTokenizerFast(
        tokenizer_object=backend, eos_token="</s>", pad_token="<pad>", extra_special_tokens=special
    )


def _text(tokenizer, **more):
    ends = {"eos_token_id": tokenizer.eos_token_id, "pad_token_id": tokenizer.pad_token_id, "bos_token_id": None}
    # Large weights make the logits depend on the picture and on positions.
    return LAYERS | ends | {"vocab_size": len(tokenizer), "num_key_value_heads": 1, "initializer_range": 0.3} | more


def _template(picture):
    return TEMPLATE.replace("PICTURE", picture)


def _qwen(name, patch, text=None, **vision):
    tokenizer = _tokenizer(**QWEN_TOKENS)
    pictures = tf.Qwen2VLImageProcessor(patch_size=patch, size={"shortest_edge": 3136, "longest_edge": 25088})
    is_third = name.startswith("Qwen3")
    videos = (tf.Qwen3VLVideoProcessor if is_third else tf.Qwen2VLVideoProcessor)()
    template = _template("<|vision_start|><|image_pad|><|vision_end|>")
    rope = {"rope_type": "default", "rope_theta": 100.0, "mrope_section": [2, 3, 3]}
    config = getattr(tf, f"{name}Config")(
        text_config=_text(tokenizer, rope_parameters=rope, **({"head_dim": 16} if is_third else {})) | (text or {}),
        vision_config={"depth": 2, "num_heads": 2, "hidden_size": 32, "patch_size": patch} | vision,
        **{f"{key}_id": tokenizer.convert_tokens_to_ids(token) for key, token in QWEN_TOKENS.items()},
    )
    processor = tf.Qwen3VLProcessor if is_third else getattr(tf, f"{name}Processor")
    return config, processor(pictures, tokenizer, videos, chat_template=template)


def _internvl():
    tokenizer = _tokenizer(
        start_image_token="<img>", end_image_token="</img>", context_image_token="<IMG_CONTEXT>", video_token="<video>"
    )
    pictures = tf.GotOcr2ImageProcessor(size={"height": 56, "width": 56}, max_patches=4)
    config = tf.InternVLConfig(
        text_config=_text(tokenizer, model_type="qwen2"),
        vision_config=LAYERS | {"image_size": 56, "patch_size": 14},
        image_token_id=tokenizer.context_image_token_id,
        image_seq_length=4,
    )
    options = {"image_seq_length": 4, "chat_template": _template("<IMG_CONTEXT>\n")}
    return config, tf.InternVLProcessor(pictures, tokenizer, tf.InternVLVideoProcessor(), **options)


def _onevision():
    tokenizer, grid = _tokenizer(image_token="<image>", video_token="<video>"), [[56, 56], [112, 112]]
    pictures = tf.LlavaOnevisionImageProcessor(size={"height": 56, "width": 56}, image_grid_pinpoints=grid)
    config = tf.LlavaOnevisionConfig(
        text_config=_text(tokenizer, model_type="qwen2"),
        vision_config=LAYERS | {"model_type": "siglip_vision_model", "image_size": 56, "patch_size": 14},
        image_token_index=tokenizer.image_token_id,
        video_token_index=tokenizer.video_token_id,
        image_grid_pinpoints=grid,
    )
    options = {"num_image_tokens": 16, "vision_feature_select_strategy": "full", "chat_template": _template("<image>")}
    return config, tf.LlavaOnevisionProcessor(pictures, tokenizer, tf.LlavaOnevisionVideoProcessor(), **options)


def _smol(name):
    tokenizer = _tokenizer(
        image_token="<image>", fake_image_token="<fake_token_around_image>", end_of_utterance_token="<end_of_utterance>"
    )
    sizes = {"size": {"longest_edge": 112}, "max_image_size": {"longest_edge": 56}}
    config = getattr(tf, f"{name}Config")(
        text_config=_text(tokenizer, model_type="llama"),
        vision_config=LAYERS | {"image_size": 56, "patch_size": 14},
        image_token_id=tokenizer.image_token_id,
        pad_token_id=tokenizer.pad_token_id,
    )
    parts = [getattr(tf, f"{name}ImageProcessor")(**sizes), tokenizer]
    parts += [tf.SmolVLMVideoProcessor()] if name == "SmolVLM" else []
    return config, getattr(tf, f"{name}Processor")(*parts, image_seq_len=4, chat_template=_template("<image>"))


def _llava():
    tokenizer = _tokenizer(image_token="<image>")
    config = tf.LlavaConfig(
        text_config=_text(tokenizer, model_type="llama"),
        vision_config=LAYERS | {"model_type": "clip_vision_model", "image_size": 56, "patch_size": 14},
        image_token_index=tokenizer.image_token_id,
    )
    pictures = tf.CLIPImageProcessor(size={"shortest_edge": 56}, crop_size={"height": 56, "width": 56})
    options = {"patch_size": 14, "vision_feature_select_strategy": "default", "num_additional_image_tokens": 1}
    return config, tf.LlavaProcessor(pictures, tokenizer, chat_template=_template("<image>"), **options)


def _gemma():
    tokenizer = _tokenizer(boi_token="<start_of_image>", eoi_token="<end_of_image>", image_token="<image_soft_token>")
    layers = {"head_dim": 16, "sliding_window": 24, "layer_types": ["sliding_attention", "full_attention"]}
    config = tf.Gemma3Config(
        text_config=_text(tokenizer, **layers),
        vision_config=LAYERS | {"image_size": 56, "patch_size": 14},
        mm_tokens_per_image=4,
        boi_token_index=tokenizer.boi_token_id,
        eoi_token_index=tokenizer.eoi_token_id,
        image_token_index=tokenizer.image_token_id,
    )
    pictures = tf.Gemma3ImageProcessor(size={"height": 56, "width": 56})
    return config, tf.Gemma3Processor(pictures, tokenizer, _template("<start_of_image>"), image_seq_length=4)


def _glm():
    marks = {f"{kind}_{end}_token": f"<|{word}_of_{kind}|>" for kind in ("image", "video") for end, word in _ENDS}
    tokens = marks | {"image_token": "<|image|>", "video_token": "<|video|>"}
    tokenizer = _tokenizer(**tokens)
    rope = {"rope_type": "default", "rope_theta": 100.0, "mrope_section": [1, 1, 2], "partial_rotary_factor": 0.5}
    config = tf.Glm4vConfig(
        text_config=_text(tokenizer, rope_parameters=rope),
        vision_config={"depth": 2, "num_heads": 2, "hidden_size": 32, "image_size": 56} | _WIDE,
        **{f"{key}_id": tokenizer.convert_tokens_to_ids(token) for key, token in tokens.items()},
    )
    pictures = tf.Glm4vImageProcessor(size={"shortest_edge": 3136, "longest_edge": 50176})
    template = _template("<|begin_of_image|><|image|><|end_of_image|>")
    return config, tf.Glm4vProcessor(pictures, tokenizer, tf.Glm4vVideoProcessor(), chat_template=template)


_ENDS = (("start", "begin"), ("end", "end"))
_EXPERTS = {"num_experts": 4, "num_experts_per_tok": 2, "moe_intermediate_size": 16}
_LINEAR = {
    "layer_types": ["linear_attention", "full_attention"],
    "rope_parameters": {
        "rope_type": "default",
        "rope_theta": 100.0,
        "mrope_section": [2, 1, 1],
        "partial_rotary_factor": 0.5,
    },
    **{f"linear_{part}_head_dim": 8 for part in ("key", "value")},
    **{f"linear_num_{part}_heads": 2 for part in ("key", "value")},
}
_WIDE = {"intermediate_size": 64, "out_hidden_size": 32}
ARCHITECTURES = {
    "qwen2_vl": lambda: _qwen("Qwen2VL", 14, embed_dim=32),
    "qwen2_5_vl": lambda: _qwen("Qwen2_5_VL", 14, fullatt_block_indexes=[1], **_WIDE),
    "qwen3_vl": lambda: _qwen("Qwen3VL", 16, deepstack_visual_indexes=[0], num_position_embeddings=64, **_WIDE),
    "qwen3_vl_moe": lambda: _qwen(
        "Qwen3VLMoe", 16, _EXPERTS, deepstack_visual_indexes=[0], num_position_embeddings=64, **_WIDE
    ),
    "qwen3_5": lambda: _qwen("Qwen3_5", 16, _LINEAR, num_position_embeddings=64, **_WIDE),
    "gemma3": _gemma,
    "glm4v": _glm,
    "internvl": _internvl,
    "llava_onevision": _onevision,
    "idefics3": lambda: _smol("Idefics3"),
    "smolvlm": lambda: _smol("SmolVLM"),
    "llava": _llava,
}


def tiny(architecture, seed=0):
    config, processor = ARCHITECTURES[architecture]()
    torch.manual_seed(seed)
    model = tf.AutoModelForImageTextToText.from_config(config, dtype=torch.float32).eval()
    if architecture == "gemma3":  # it starts at zero, and would hide the picture
        torch.nn.init.normal_(model.model.multi_modal_projector.mm_input_projection_weight, std=0.3)
    return model, processor


def saved(architecture, folder, seed=0):
    for part in tiny(architecture, seed):
        part.save_pretrained(folder)
    return folder

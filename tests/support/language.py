"""Small vision-language models with random weights, saved as the real ones are."""

import math
import string

import torch
import transformers
from tokenizers import Regex, Tokenizer, models, pre_tokenizers, processors

from orderlearn.methods import registry

TINY = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 2}
WORDS = ["this", "is", "photo", "of", "year", "old", "person", "scene", "quality", "the", "in"]
WORDS += [str(age) for age in range(20, 41)]
VOCABULARY = [
    "<pad>",
    "<unk>",
    "<x>",
    "<s>",
    "</s>",
    *WORDS,
    *string.ascii_lowercase,
    *string.digits,
]


def random_model(kind, folder, text_blocks=1):
    """CLIP marks the start and pads with its end mark. SigLIP marks the end alone."""
    torch.manual_seed(0)
    pieces = Tokenizer(models.WordLevel({w: i for i, w in enumerate([*VOCABULARY, "."])}, "<unk>"))
    known = Regex("|".join([*WORDS, r"\S"]))
    pieces.pre_tokenizer = pre_tokenizers.Split(known, "removed", invert=True)
    form = "<s> $A </s>" if kind == "clip" else "$A </s>"
    pieces.post_processor = processors.TemplateProcessing(form, None, [("<s>", 3), ("</s>", 4)])
    transformers.PreTrainedTokenizerFast(tokenizer_object=pieces, pad_token="</s>").save_pretrained(
        folder
    )
    text = TINY | {"vocab_size": len(VOCABULARY) + 1, "max_position_embeddings": 24}
    text |= {"bos_token_id": 3, "eos_token_id": 4, "pad_token_id": 4}
    text["num_hidden_layers"] = text_blocks
    vision = TINY | {"num_hidden_layers": 2, "image_size": 32, "patch_size": 8}
    if kind == "clip":
        config = transformers.CLIPConfig(text_config=text, vision_config=vision, projection_dim=16)
        config.logit_scale_init_value = math.log(100)  # where training leaves it
        processor = transformers.CLIPImageProcessor()
    else:
        config = transformers.SiglipConfig(text_config=text, vision_config=vision)
        processor = transformers.SiglipImageProcessor()
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    processor.save_pretrained(folder)
    return str(folder)


def create_prompts(tower, names, settings):
    return registry.method(settings.method).create_prompts(tower, names, settings)

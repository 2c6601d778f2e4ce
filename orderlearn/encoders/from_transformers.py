"""Encoders from Hugging Face transformers."""

import inspect
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import torch
import transformers
from torch import Tensor, nn
from transformers.activations import GELUTanh

from orderlearn.core.hardware import autocast, gains_from_bf16
from orderlearn.encoders.base import Encoder
from orderlearn.encoders.hub import IMAGE_ENCODER, fetch
from orderlearn.encoders.settings import EncoderSettings


class TransformersEncoder(Encoder):
    """Concatenates the mean token at `depths` of the later layers, and the pooled output."""

    def __init__(self, settings: EncoderSettings) -> None:
        folder = fetch(settings.encoder, settings.revision, IMAGE_ENCODER)
        processor = read_pretrained(transformers.AutoImageProcessor, folder)
        super().__init__(processor.image_mean, processor.image_std)
        model, loading = read_model(folder, output_loading_info=True)
        self.network = getattr(model, "vision_model", model)
        if any("pooler" in key for key in loading["missing_keys"]):
            self.network.pooler = None  # Its weights would be random, and differ at each load.
        for module in self.network.modules():
            if isinstance(module, nn.MultiheadAttention):
                # In bf16 it copies its weights for every token, which doubles SigLIP's time.
                _exempt_from_autocast(module)
        self.depths = settings.depths
        self.options = {"output_hidden_states": True}
        if "interpolate_pos_encoding" in inspect.signature(self.network.forward).parameters:
            self.options["interpolate_pos_encoding"] = True

    def trade_precision(self, size: int) -> None:
        super().trade_precision(size)
        if gains_from_bf16() and self.network.config.model_type.startswith("siglip"):
            transformers.AttentionInterface.register("bf16", _bf16_attention)
            self.network.set_attn_implementation("bf16")
        for module in list(self.network.modules()):
            if isinstance(getattr(module, "activation_fn", None), GELUTanh):
                module.activation_fn = nn.GELU()  # This differs by under 0.0005, and is 4x faster.

    def pooled(self, x: Tensor) -> list[Tensor]:
        output = self.network(x, **self.options)
        blocks = len(output.hidden_states) - 1
        # With twelve blocks and four depths, these are blocks 6, 8, 10 and 12.
        taps = [round(blocks * sixths / 6) for sixths in range(7 - self.depths, 7)]
        states = [output.hidden_states[tap].float() for tap in taps]
        means = [state.mean(1) if state.ndim == 3 else state.mean((2, 3)) for state in states]
        pooled = getattr(output, "pooler_output", None)
        return means if pooled is None else [*means, pooled.flatten(1)]


def read_pretrained(kind: Any, folder: Path, **options: Any) -> Any:
    """Call `kind.from_pretrained` on a local folder, without running or asking to run its code."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    return kind.from_pretrained(folder, trust_remote_code=False, local_files_only=True, **options)


def read_model(folder: Path, **options: Any) -> Any:
    """Load a model in fp32. Of a pickled checkpoint, only the tensors are read."""
    options |= {"dtype": "float32", "weights_only": True}
    return read_pretrained(transformers.AutoModel, folder, **options)


def _exempt_from_autocast(module: nn.Module) -> None:
    """Run a module without autocast. Hooks do this, as a wrapper would rename saved weights."""
    exemption = ExitStack()

    def enter(*_: Any) -> None:
        exemption.enter_context(autocast(False))

    module.register_forward_pre_hook(enter)
    module.register_forward_hook(lambda *_: exemption.close(), always_call=True)


def _bf16_attention(
    _module: nn.Module, q: Tensor, k: Tensor, v: Tensor, _mask: None, scaling: float, **_: Any
) -> tuple[Tensor, None]:
    """Compute unmasked attention. On a CPU and short inputs, it is twice as fast as torch's own."""
    q, k, v = (
        x.to(torch.bfloat16, memory_format=torch.contiguous_format) for x in (q * scaling, k, v)
    )
    mixed = ((q @ k.mT).softmax(-1) @ v).transpose(1, 2)
    return mixed.to(torch.float32, memory_format=torch.contiguous_format), None

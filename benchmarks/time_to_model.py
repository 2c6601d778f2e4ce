"""From image files to a model: `orderlearn fit`, against ResNet-18 with coral-pytorch."""

import subprocess
import sys
from collections.abc import Iterable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import timm
import torch
from coral_pytorch.dataset import corn_label_from_logits
from coral_pytorch.losses import corn_loss
from PIL import Image
from torch import Tensor, nn

import orderlearn
from benchmarks.clock import timed
from orderlearn.core.hardware import device
from orderlearn.order.metrics import mae

SAMPLE = 2500
SIZE, BATCH, EPOCHS, LR, YOUNGEST, RANKS = 112, 64, 6, 2e-3, 21, 40


def compare(rows: pd.DataFrame, model: Path) -> dict[str, float]:
    train, test = (rows[rows["side"] == side] for side in ("train", "test"))
    tables = [model.with_name(f"{side}.csv") for side in ("train", "test")]
    for part, table in zip((train, test), tables, strict=True):
        part[["path", "label"]].to_csv(table, header=["image", "label"], index=False)
    command = [sys.executable, "-m", "orderlearn", "fit", tables[0], "--out", model]
    seconds, _ = timed(
        partial(subprocess.run, check=True), [*command, "--sample", str(SAMPLE), "--overwrite"]
    )
    found = {"ours": seconds, "ours_mae": orderlearn.load(model).evaluate(tables[1])["mae"]}
    for name, bf16 in (("peer", False), ("peer_bf16", True)):
        found[name], network = timed(_train, train, bf16)
        found[f"{name}_mae"] = mae(test["label"].to_numpy(), predict_resnet(network, test))
    as_good = found["ours_mae"] <= found["peer_mae"]
    return found | {"ratio_bf16": found["peer_bf16"] / found["ours"], "as_good": as_good}


def resnet() -> nn.Module:
    network = timm.create_model("resnet18.a1_in1k", pretrained=True, num_classes=RANKS - 1)
    return network.to(device(), memory_format=torch.channels_last)


def _train(rows: pd.DataFrame, bf16: bool) -> nn.Module:
    torch.manual_seed(0)
    pixels, classes = _read(rows["path"]), torch.tensor(rows["label"].to_numpy() - YOUNGEST)
    network = resnet()
    optimiser, steps = torch.optim.AdamW(network.parameters(), LR), len(rows) // BATCH
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, LR, EPOCHS * steps)
    for _ in range(EPOCHS):
        for batch in torch.randperm(len(rows))[: steps * BATCH].split(BATCH):
            x = pixels[batch]
            x = torch.where(torch.rand(BATCH, 1, 1, 1) < 0.5, x.flip(2), x)
            with torch.autocast(device().type, torch.bfloat16, bf16):
                logits = network(_normalised(x))
            optimiser.zero_grad()
            corn_loss(logits.float(), classes[batch].to(device()), RANKS).backward()
            optimiser.step()
            schedule.step()
    return network.eval()


@torch.no_grad()
def predict_resnet(network: nn.Module, rows: pd.DataFrame) -> np.ndarray:
    logits = torch.cat([network(_normalised(x)) for x in _read(rows["path"]).split(BATCH)])
    return corn_label_from_logits(logits).cpu().numpy() + YOUNGEST


def _read(paths: Iterable[Path]) -> Tensor:
    images = (Image.open(path).convert("RGB").resize((SIZE, SIZE)) for path in paths)
    return torch.from_numpy(np.stack([np.asarray(image) for image in images]))


def _normalised(pixels: Tensor) -> Tensor:
    mean, std = torch.tensor([timm.data.IMAGENET_DEFAULT_MEAN, timm.data.IMAGENET_DEFAULT_STD])
    return ((pixels / 255 - mean) / std).permute(0, 3, 1, 2).to(device())

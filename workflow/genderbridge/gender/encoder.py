"""The lower layers of a pretrained XLM-RoBERTa, with low-rank adapters (Hu et al. 2021).

It is written out here because importing transformers takes longer than reading a page of text.
"""

import json
from pathlib import Path

import torch
from safetensors import safe_open
from torch import Tensor, nn
from torch.nn import functional as F

PADDING = 1  # XLM-RoBERTa's id for it, after which it also starts counting positions


class Adapted(nn.Module):
    """A frozen linear layer, plus a trainable product of two thin matrices."""

    weight: Tensor
    bias: Tensor

    def __init__(self, weight: Tensor, bias: Tensor, rank: int) -> None:
        super().__init__()
        self.register_buffer("weight", weight, persistent=False)
        self.register_buffer("bias", bias, persistent=False)
        outputs, inputs = weight.shape
        self.down = nn.Parameter(torch.randn(rank, inputs) / inputs**0.5)
        self.up = nn.Parameter(torch.zeros(outputs, rank))

    def forward(self, states: Tensor) -> Tensor:
        rows = states.flatten(0, -2).to(self.weight.dtype)
        outputs = F.linear(rows, self.weight, self.bias).addmm_(F.linear(rows, self.down), self.up.T.to(rows.dtype))
        return outputs.unflatten(0, states.shape[:-1])

    def merged(self) -> nn.Linear:
        outputs, inputs = self.weight.shape
        linear = nn.Linear(inputs, outputs, device="meta")
        linear.weight, linear.bias = nn.Parameter(torch.addmm(self.weight, self.up, self.down)), nn.Parameter(self.bias)
        return linear


class EncoderFiles:
    """A model's files. Tensors are mapped, so the embeddings of words that never occur are never read."""

    def __init__(self, folder: Path) -> None:
        self.config = json.loads((folder / "config.json").read_bytes())
        self._file = safe_open(folder / "model.safetensors", "pt")

    def __getitem__(self, name: str) -> Tensor:
        return self._file.get_tensor(f"roberta.{name}")

    def linear(self, rank: int, *names: str) -> nn.Module:
        weight, bias = (torch.cat([self[f"{name}.{part}"] for name in names]) for part in ("weight", "bias"))
        return Adapted(weight, bias, rank)

    def norm(self, name: str) -> nn.LayerNorm:
        norm = nn.LayerNorm(self.config["hidden_size"], self.config["layer_norm_eps"])
        norm.load_state_dict({part: self[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias")})
        return norm


class Layer(nn.Module):
    def __init__(self, pretrained: EncoderFiles, name: str, rank: int, dropout: float) -> None:
        super().__init__()
        self.heads = pretrained.config["num_attention_heads"]
        self.project = pretrained.linear(rank, *(f"{name}.attention.self.{part}" for part in ("query", "key", "value")))
        self.combine = pretrained.linear(rank, f"{name}.attention.output.dense")
        self.widen = pretrained.linear(rank, f"{name}.intermediate.dense")
        self.narrow = pretrained.linear(rank, f"{name}.output.dense")
        self.attention_norm = pretrained.norm(f"{name}.attention.output")
        self.output_norm = pretrained.norm(f"{name}.output")
        self.dropout = nn.Dropout(dropout)

    def forward(self, states: Tensor, is_token: Tensor) -> Tensor:
        projected = self.project(states)
        if self.training and projected.is_cpu:
            projected = projected.float()  # there, attention's backward pass is several times slower in bf16
        queries, keys, values = projected.unflatten(2, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        with torch.autocast("cpu", enabled=False):
            mixed = F.scaled_dot_product_attention(queries, keys, values, is_token[:, None, None])
        states = self.attention_norm(states + self.dropout(self.combine(mixed.transpose(1, 2).flatten(2))))
        return self.output_norm(states + self.dropout(self.narrow(F.gelu(self.widen(states)))))


class Encoder(nn.Module):
    def __init__(self, folder: Path, layers: int, rank: int, dropout: float = 0) -> None:
        super().__init__()
        pretrained = EncoderFiles(folder)
        self.width: int = pretrained.config["hidden_size"]
        # Not buffers: these stay on the CPU as they are mapped, whatever the layers' device and precision.
        self._words = pretrained["embeddings.word_embeddings.weight"]
        positions = pretrained["embeddings.position_embeddings.weight"][PADDING + 1 :]
        self._positions = positions + pretrained["embeddings.token_type_embeddings.weight"][0]
        self.norm = pretrained.norm("embeddings")
        self.dropout = nn.Dropout(dropout)
        self.layers = nn.ModuleList(Layer(pretrained, f"encoder.layer.{n}", rank, dropout) for n in range(layers))

    def forward(self, ids: Tensor) -> Tensor:
        """A state for each of the padded ids, which are on the CPU."""
        embedded = (F.embedding(ids, self._words) + self._positions[: ids.shape[1]]).to(self.norm.weight)
        states, is_token = self.dropout(self.norm(embedded)), (ids != PADDING).to(embedded.device)
        for layer in self.layers:
            states = layer(states, is_token)
        return states

    def cast_frozen_weights(self, precision: torch.dtype) -> None:
        """For training, so that no step has to."""
        for module in self.modules():
            if isinstance(module, Adapted):
                module.weight, module.bias = module.weight.to(precision), module.bias.to(precision)

    def merge_adapters(self) -> None:
        """For reading: the adapters then cost nothing."""
        for layer in self.layers:
            for name, module in list(layer.named_children()):
                if isinstance(module, Adapted):
                    setattr(layer, name, module.merged())

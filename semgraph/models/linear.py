"""Linear maps: plain, with a low-rank correction to train, and in quicker arithmetic."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

# Adding 1.5 * 2**23 to a float32 rounds it and leaves the integer in its lowest bits.
ROUNDER = 12582912.0
GELU_FLOOR = -0.17
USUAL_ROWS = 300  # tokens in a batch, for which oneDNN orders a weight
TOLERANCE = 0.02  # of the length of a product; rounding to 8 bits costs under half of that


@dataclass
class Dense:
    """`x @ weight.T + bias`, plus `x @ down.T @ up.T` while a correction is being trained."""

    weight: Tensor
    bias: Tensor
    down: Tensor | None = None
    up: Tensor | None = None

    def __call__(self, x: Tensor) -> Tensor:
        y = self._uncorrected(x)
        if self.down is None or self.up is None:
            return y
        return torch.addmm(y, x @ self.down.T, self.up.T)

    def _uncorrected(self, x: Tensor) -> Tensor:
        return functional.linear(x, self.weight, self.bias)

    def merged(self) -> "Dense":
        """Return the same map with the correction added into the weight."""
        if self.down is None or self.up is None:
            return self
        return Dense(self.weight + self.up @ self.down, self.bias)


@dataclass
class Frozen(Dense):
    """A `Dense` for processors with AVX-512, whose `weight` does not learn and may be bfloat16.

    oneDNN multiplies it. torch would call Intel's MKL, which uses only AVX2 on AMD's cores.
    The weight is kept in oneDNN's own order, and so is its transpose if gradients are to pass.
    """

    transpose: Tensor | None = None

    @classmethod
    def of(cls, dense: Dense, kind: torch.dtype, gradients: bool = False) -> "Frozen":
        weight = dense.weight.to(kind)
        return cls(
            _ordered(weight), dense.bias, transpose=_ordered(weight.T) if gradients else None
        )

    def _uncorrected(self, x: Tensor) -> Tensor:
        product: Tensor = _Product.apply(x, self.weight, self.transpose)
        return product.add_(self.bias)


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, weight: Tensor, transpose: Tensor | None) -> Tensor:
        ctx.transpose = transpose
        return _multiply(x, weight)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None, None]:
        return _multiply(gradients[0], ctx.transpose), None, None


def _ordered(weight: Tensor) -> Tensor:
    ordered: Tensor = torch.ops.mkldnn._reorder_linear_weight(weight.contiguous(), USUAL_ROWS)
    return ordered


def _multiply(x: Tensor, weight: Tensor) -> Tensor:
    product: Tensor = torch.ops.mkldnn._linear_pointwise(
        x.to(weight.dtype), weight, None, "none", [], ""
    )
    return product.float()


class Int8:
    """A `Dense` in 8-bit integers, for x86 processors.

    A few channels of these models are a hundred times larger than the rest, and one scale for a
    whole batch rounds the rest away. So each token has its own scale, and each channel is first
    centred and evened out against its weights, going by `sample`, some typical inputs. Without
    a sample the input is taken to come from a GELU, which needs no sign bit.

    A processor without VNNI adds each two neighbouring products in 16 bits. For it the weights are
    scaled `in_pairs`: the sum of two fits in a byte as well, so that nothing can overflow.
    """

    def __init__(self, dense: Dense, sample: Tensor | None, in_pairs: bool) -> None:
        weight = dense.weight
        self.even: tuple[Tensor, Tensor] | None = None
        self.bias = dense.bias
        if sample is not None:
            centre = sample.median(0).values
            spread = (sample - centre).abs().amax(0).clamp_min(1e-4)
            factor = (spread / weight.abs().amax(0).clamp_min(1e-4)).sqrt()
            self.even = (-centre / factor, 1 / factor)
            self.bias = dense.bias + weight @ centre
            weight = weight * factor
        pairs = [weight[:, :-1:2] + weight[:, 1::2]] if in_pairs else []
        self.scales = torch.cat([weight, *pairs], 1).abs_().amax(1).clamp_min(1e-12) / 127
        rounded = (weight / self.scales[:, None]).round_()
        self.sums = rounded.sum(1) * self.scales
        self.zeros = torch.zeros(len(weight), dtype=torch.long)
        self.packed = torch.ops.onednn.qlinear_prepack(rounded.to(torch.int8), None)

    def __call__(self, x: Tensor) -> Tensor:
        if self.even is None:
            step = (x.amax(1, keepdim=True).clamp_min_(0) - GELU_FLOOR) / 254
            zero = (-GELU_FLOOR / step).round_()
            y = self.product(_bytes(torch.addcmul(zero + ROUNDER, x, 1 / step)), 0)
            y.addcmul_(zero, self.sums, value=-1)
        else:
            x = torch.addcmul(self.even[0], x, self.even[1])
            step = x.abs().amax(1, keepdim=True).clamp_min_(1e-6) / 127
            y = self.product(_bytes(x.div_(step).add_(ROUNDER + 128)), 128)
        return torch.addcmul(self.bias, y, step, out=y)

    def product(self, integers: Tensor, zero: int) -> Tensor:
        product: Tensor = torch.ops.onednn.qlinear_pointwise(
            integers, 1.0, zero,
            self.packed, self.scales, self.zeros, None, 1.0, 0, torch.float32, "none", [], "",
        )  # fmt: skip
        return product


def agrees(quickened: Callable[[Dense, Tensor], Callable[[Tensor], Tensor]]) -> bool:
    """Say whether a quicker form of a map, made from it and its input, works and gives its numbers.

    The numbers fill their range, so 8-bit sums that overflow on this processor would show.
    """
    generator = torch.Generator().manual_seed(0)
    x, weight = (2 * torch.rand(rows, 256, generator=generator) - 1 for rows in (48, 64))
    dense = Dense(weight, torch.ones(len(weight)))
    try:
        return bool((quickened(dense, x)(x) - dense(x)).norm() <= TOLERANCE * dense(x).norm())
    except (AttributeError, RuntimeError):  # this build of torch lacks the operation
        return False


def _bytes(rounded: Tensor) -> Tensor:
    return rounded.view(torch.int32).to(torch.uint8)

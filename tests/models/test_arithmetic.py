"""The quicker forms of a linear map give its numbers, and can be turned off."""

import pytest
import torch

from semgraph.errors import SemgraphError
from semgraph.models import hardware
from semgraph.models.linear import Dense, Int8, agrees


@pytest.mark.parametrize(("precision", "error"), [("float32", 1e-5), ("auto", 1e-2)])
def test_a_frozen_map_gives_the_plain_results_and_gradients(precision, error, monkeypatch):
    monkeypatch.setenv("SEMGRAPH_PRECISION", precision)

    def results(form):
        generator = torch.Generator().manual_seed(0)
        shapes = (70, 40), (9, 40), (70,), (4, 40), (70, 4)
        drawn = (torch.randn(shape, generator=generator) for shape in shapes)
        weight, *learning = (tensor.to(hardware.device()) for tensor in drawn)
        x, bias, down, up = (tensor.requires_grad_() for tensor in learning)
        dense = form(Dense(weight, bias))
        dense.down, dense.up = down, up
        (y := dense(x)).square().sum().backward()
        return [y.detach(), *(tensor.grad for tensor in learning)]

    quick = results(lambda dense: hardware.frozen(dense, tuning=True))
    for got, right in zip(quick, results(lambda dense: dense), strict=True):
        assert (got - right).norm() <= error * right.norm()


@pytest.mark.skipif(not hardware.has_fast_int8(), reason="needs a processor with AVX2")
@pytest.mark.parametrize("width", [7, 64, 768])
@pytest.mark.parametrize("rows", [1, 5, 300])
def test_eight_bit_sums_never_overflow(rows, width):
    """The largest bytes meet weights that fill their range, with like and with unlike signs."""
    generator = torch.Generator().manual_seed(0)
    weight = torch.randn(96, width, generator=generator).sign()
    weight[:32, 1::2] = -weight[:32, :-1:2]
    weight[32:64] *= torch.rand(32, width, generator=generator)
    dense, largest = Dense(weight, torch.zeros(96)), torch.full((rows, width), 255).byte()
    for form in (hardware.in_eight_bits(dense, None), Int8(dense, None, in_pairs=True)):
        assert torch.allclose(form.product(largest, 0), 255 * form.sums, atol=0.05)
        assert (form.sums - weight.sum(1)).abs().max() <= width / 127


def test_a_form_that_is_wrong_or_missing_does_not_agree():
    assert agrees(lambda dense, _: dense)
    assert not agrees(lambda dense, _: lambda x: dense(x).clamp(-8, 8))
    assert not agrees(lambda dense, _: torch.ops.onednn.no_such_product)


def test_the_variable_turns_short_numbers_off(monkeypatch):
    monkeypatch.setenv("SEMGRAPH_PRECISION", "float32")
    dense = hardware.frozen(Dense(torch.ones(2, 2), torch.ones(2)), tuning=True)
    assert dense.weight.dtype == torch.float32 and not hardware.has_fast_int8()
    assert hardware.arithmetic().endswith("-float32")
    monkeypatch.setenv("SEMGRAPH_PRECISION", "double")
    with pytest.raises(SemgraphError, match="Give auto or float32"):
        hardware.has_vnni()


def test_a_map_to_no_outputs_can_be_frozen():
    """That is the head of a period in which no word is a whole token of the model."""
    weight, bias, x = (torch.ones(s, device=hardware.device()) for s in ((0, 8), (0,), (3, 8)))
    assert hardware.frozen(Dense(weight, bias))(x).shape == (3, 0)

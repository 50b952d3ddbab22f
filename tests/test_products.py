import pytest
import torch

from genderbridge.nmt.model import products


@pytest.fixture(params=[False, True], ids=["this processor's way", "in blocks"])
def _either_way(request, monkeypatch):
    if request.param:
        if "amx_bf16" in products.CPU_FEATURES:
            pytest.skip("with AMX, oneDNN would round to bf16")
        monkeypatch.setattr(products, "ONEDNN_IS_FASTER", True)


@pytest.mark.usefixtures("_either_way")
@pytest.mark.parametrize("rows", [1, 63, 64, 65, 256, 333])
@pytest.mark.parametrize("bias", [False, True])
def test_a_layer_and_its_gradients_keep_fp32_precision(rows, bias):
    torch.manual_seed(rows)
    ours, exact = products.Linear(48, 80, bias), torch.nn.Linear(48, 80, bias).double()
    exact.load_state_dict(ours.state_dict())
    tokens, gradient = torch.randn(rows, 48), torch.randn(rows, 80)
    results = []
    for layer in (ours, exact):
        given = tokens.to(layer.weight.dtype, copy=True).requires_grad_()
        output = layer(given)
        results.append([output, *torch.autograd.grad(output, [given, *layer.parameters()], gradient.to(output.dtype))])
    for found, wanted in zip(*results, strict=True):
        torch.testing.assert_close(found.double(), wanted, atol=1e-4, rtol=1e-5)  # bf16 would be off by 0.01
    assert torch.backends.mkldnn.matmul.fp32_precision != "bf16"

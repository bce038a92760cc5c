"""GELU on an Ascend card: `composed` of five launches, or `fused` into one."""
import sys

import torch
import torch_npu  # noqa: F401 (adds the device "npu")

STEPS = 12


def composed(x):
    return x * (torch.erf(x / 2**0.5) / 2 + 0.5)


def fused(x):
    return torch.nn.functional.gelu(x)


def main():
    form = {"composed": composed, "fused": fused}[sys.argv[1]]
    # The input is made and the result checked on the host, so that only the steps launch kernels.
    x = torch.linspace(-4, 4, 1 << 22)
    on_card = x.to("npu")
    for _ in range(STEPS):
        y = form(on_card)
    if not torch.allclose(y.cpu(), fused(x), atol=1e-3):
        sys.exit("wrong result")
    print("correct")


main()

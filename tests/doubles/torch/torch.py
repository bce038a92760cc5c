"""As much of torch as samples/torch-gelu uses. On the card, each operation announces a launch of 10 us to the double
of whole-application msprof."""
import math
import os
from types import SimpleNamespace


class Tensor:
    def __init__(self, values, device="cpu"):
        self.values, self.device = values, device

    def to(self, device):
        return Tensor(self.values, device)

    def cpu(self):
        return self.to("cpu")

    def apply(self, name, function, other=0):
        if self.device == "npu":
            with open(os.environ.get("DOUBLE_LAUNCH_FILE", os.devnull), "a") as launches:
                print(f"aclnn{name}_{name} 10 vector 40 4194304 {name}", file=launches)
        others = other.values if isinstance(other, Tensor) else [other] * len(self.values)
        return Tensor(list(map(function, self.values, others)), self.device)

    def __add__(self, other):
        return self.apply("Add", lambda a, b: a + b, other)

    def __mul__(self, other):
        return self.apply("Mul", lambda a, b: a * b, other)

    def __truediv__(self, other):
        return self.apply("Div", lambda a, b: a / b, other)


def linspace(start, end, _count):
    return Tensor([start + (end - start) * step / 16 for step in range(17)])


def erf(tensor):
    return tensor.apply("Erf", lambda a, _: math.erf(a))


def gelu(tensor):
    return tensor.apply("Gelu", lambda a, _: a * math.erfc(-a / math.sqrt(2)) / 2)


def allclose(left, right, atol):
    return all(abs(a - b) <= atol for a, b in zip(left.values, right.values))


nn = SimpleNamespace(functional=SimpleNamespace(gelu=gelu))

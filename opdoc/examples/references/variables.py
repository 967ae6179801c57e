"""Variable updates and optimisers. Each reference gives the first variable's new value."""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from opdoc.examples.write.cookbook import Reference, reference, references

_COMBINE: dict[str, Callable[[Any, Any], Any]] = {
    "Add": np.add,
    "Sub": np.subtract,
    "Mul": np.multiply,
    "Div": np.divide,
    "Max": np.maximum,
    "Min": np.minimum,
    "Update": lambda old, new: new,
}

references(
    {
        "Assign AssignVariableOp": lambda value: value,
        "AssignAdd": lambda ref, value: ref + value,
        "AssignSub": lambda ref, value: ref - value,
        "AssignAddVariableOp": lambda resource, value: resource + value,
        "AssignSubVariableOp": lambda resource, value: resource - value,
        "ReadVariableOp": lambda resource: resource,
        "VariableShape": lambda input: np.array(input.shape),
        "ResourceGather": lambda resource, indices: resource[indices],
        "ResourceGatherNd": lambda resource, indices: resource[tuple(indices.T)],
    }
)


def _scatter(combine: Callable[[Any, Any], Any]) -> Reference:
    def scattered(indices: Any, updates: Any, ref: Any = None, resource: Any = None) -> Any:
        result = (resource if ref is None else ref).copy()
        for index, update in zip(indices, updates, strict=True):
            at = tuple(np.atleast_1d(index))
            result[at] = combine(result[at], update)
        return result

    return scattered


for _name, _combine in _COMBINE.items():
    reference(f"Scatter{_name} ResourceScatter{_name}")(_scatter(_combine))
    if _name not in ("Mul", "Div"):
        reference(f"ScatterNd{_name} ResourceScatterNd{_name}")(_scatter(_combine))


def _shrunk(value: Any, amount: Any) -> Any:
    return np.sign(value) * np.maximum(np.abs(value) - amount, 0)


def _proximal(var: Any, rate: Any, l1: Any, l2: Any, grad: Any) -> Any:
    return _shrunk(var - rate * grad, rate * l1) / (1 + rate * l2)


def _ftrl(
    var: Any,
    accum: Any,
    linear: Any,
    grad: Any,
    lr: Any,
    l1: Any,
    l2: Any,
    lr_power: Any,
    l2_shrinkage: Any = 0,
) -> Any:
    old, new = accum**-lr_power, (accum + grad**2) ** -lr_power
    linear = linear + grad + 2 * l2_shrinkage * var - (new - old) / lr * var
    return -_shrunk(linear, l1) / (new / lr + 2 * l2)


def _dual_averaging(
    var: Any,
    gradient_accumulator: Any,
    gradient_squared_accumulator: Any,
    grad: Any,
    lr: Any,
    l1: Any,
    l2: Any,
    global_step: Any,
) -> Any:
    scale = l2 * global_step * lr + np.sqrt(gradient_squared_accumulator + grad**2)
    return -lr * _shrunk(gradient_accumulator + grad, l1 * global_step) / scale


def _adam(
    var: Any,
    m: Any,
    v: Any,
    beta1_power: Any,
    beta2_power: Any,
    lr: Any,
    beta1: Any,
    beta2: Any,
    epsilon: Any,
    grad: Any,
    vhat: Any = 0,
) -> Any:
    rate = lr * np.sqrt(1 - beta2_power) / (1 - beta1_power)
    v = np.maximum(vhat, _average(v, grad**2, beta2))
    return var - rate * _average(m, grad, beta1) / (np.sqrt(v) + epsilon)


def _average(old: Any, new: Any, decay: Any) -> Any:
    return decay * old + (1 - decay) * new


def _agreement(m: Any, grad: Any, beta: Any) -> Any:
    return np.sign(grad) * np.sign(_average(m, grad, beta))


def _sparse(dense: Reference) -> Reference:
    """The dense rule on the rows at `indices`. The other rows keep their values."""

    def sparse(indices: Any, grad: Any, **others: Any) -> Any:
        rows = {name: value[indices] if np.ndim(value) else value for name, value in others.items()}
        result = others["var"].copy()
        result[indices] = dense(grad=grad, **rows)
        return result

    # A reference is given the arguments that its signature names.
    names = ["indices", *inspect.signature(dense).parameters]
    parameters = [inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY) for name in names]
    vars(sparse)["__signature__"] = inspect.Signature(parameters)
    return sparse


_SPARSE_TOO: dict[str, Reference] = {
    "Adadelta": lambda var, accum, accum_update, lr, rho, epsilon, grad: (
        var - lr * grad * np.sqrt((accum_update + epsilon) / (_average(accum, grad**2, rho) + epsilon))
    ),
    "Adagrad": lambda var, accum, lr, grad: var - lr * grad / np.sqrt(accum + grad**2),
    "AdagradV2": lambda var, accum, lr, epsilon, grad: var - lr * grad / (np.sqrt(accum + grad**2) + epsilon),
    "AdagradDA": _dual_averaging,
    "CenteredRMSProp": lambda var, mg, ms, mom, lr, rho, momentum, epsilon, grad: (
        var
        - momentum * mom
        - lr * grad / np.sqrt(_average(ms, grad**2, rho) - _average(mg, grad, rho) ** 2 + epsilon)
    ),
    "Ftrl": _ftrl,
    "FtrlV2": _ftrl,
    "Momentum": lambda var, accum, lr, grad, momentum: var - lr * (accum * momentum + grad),
    "ProximalAdagrad": lambda var, accum, lr, l1, l2, grad: _proximal(
        var, lr / np.sqrt(accum + grad**2), l1, l2, grad
    ),
    "RMSProp": lambda var, ms, mom, lr, rho, momentum, epsilon, grad: (
        var - momentum * mom - lr * grad / np.sqrt(_average(ms, grad**2, rho) + epsilon)
    ),
}
_DENSE_ONLY: dict[str, Reference] = {
    "AdaMax": lambda var, m, v, beta1_power, lr, beta1, beta2, epsilon, grad: (
        var - lr / (1 - beta1_power) * _average(m, grad, beta1) / (np.maximum(beta2 * v, abs(grad)) + epsilon)
    ),
    "Adam": _adam,
    "AddSign": lambda var, m, lr, alpha, sign_decay, beta, grad: (
        var - lr * (alpha + sign_decay * _agreement(m, grad, beta)) * grad
    ),
    "PowerSign": lambda var, m, lr, logbase, sign_decay, beta, grad: (
        var - lr * np.exp(logbase * sign_decay * _agreement(m, grad, beta)) * grad
    ),
    "GradientDescent": lambda var, alpha, delta: var - alpha * delta,
    "ProximalGradientDescent": lambda var, alpha, l1, l2, delta: _proximal(var, alpha, l1, l2, delta),
}


def _keras_momentum(var: Any, accum: Any, lr: Any, grad: Any, momentum: Any) -> Any:
    return var + accum * momentum - lr * grad


references({f"Apply{name} ResourceApply{name}": rule for name, rule in (_SPARSE_TOO | _DENSE_ONLY).items()})
references(
    {f"SparseApply{name} ResourceSparseApply{name}": _sparse(rule) for name, rule in _SPARSE_TOO.items()}
)
references(
    {
        "ResourceApplyAdamWithAmsgrad": _adam,
        "ResourceApplyKerasMomentum": _keras_momentum,
        "ResourceSparseApplyKerasMomentum": _sparse(_keras_momentum),
        "SparseApplyProximalGradientDescent ResourceSparseApplyProximalGradientDescent": _sparse(
            lambda var, alpha, l1, l2, grad: _proximal(var, alpha, l1, l2, grad)
        ),
    }
)

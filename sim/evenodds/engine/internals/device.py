"""The same kernels as CUDA device functions, through numba-cuda."""

import inspect
from functools import cache
from types import CellType, FunctionType, ModuleType, SimpleNamespace
from typing import Any
from unittest import mock

from numba import cuda
from numba.core import config

from evenodds.engine.cache import globals_read
from evenodds.engine.compiling import Kernel
from evenodds.engine.internals.pointers import lowerings, typings
from evenodds.engine.internals.units import allow_deep_calls, declared_result, parameter_types

SIMULATED = bool(config.ENABLE_CUDASIM)
INLINED_INSTRUCTIONS = 400  # NVVM would inline everything, which takes a large game many minutes
HOPPER = (9, 0)
__all__ = ["SIMULATED", "cuda", "launchable", "to_ptx"]


def _on_device(value: Any) -> Any:
    if isinstance(value, ModuleType) and any(isinstance(each, Kernel) for each in vars(value).values()):
        return _device_module(value)
    return _device_function(value) if isinstance(value, Kernel) else value


@cache
def _device_module(module: ModuleType) -> ModuleType:
    """For kernels that are called as `module.name`."""
    proxy = ModuleType(f"{module.__name__} on the device")
    vars(proxy)["__getattr__"] = lambda name: _on_device(getattr(module, name))
    return proxy


def _rebound(function: FunctionType) -> FunctionType:
    """A copy in which every kernel that it names is a device function."""
    read = [name for name in globals_read([function.__code__]) if name in function.__globals__]
    names = {name: _on_device(function.__globals__[name]) for name in read}
    cells = tuple(CellType(_on_device(cell.cell_contents)) for cell in function.__closure__ or ())
    copy = FunctionType(
        function.__code__, function.__globals__ | names, function.__name__, function.__defaults__, cells
    )
    copy.__qualname__ = function.__qualname__
    return copy


@cache
def _device_function(kernel: Kernel) -> Any:
    from numba.cuda.dispatcher import CUDADispatcher

    python = inspect.signature(kernel.py_func)

    class Device(CUDADispatcher):
        def get_call_template(self, args: Any, kws: Any) -> Any:
            from numba.cuda import typing

            kinds = parameter_types(kernel, python.bind(*args, **kws).arguments)
            compiled = self.compile_device(kinds, declared_result(kernel))
            code = compiled.library._module.get_global(compiled.fndesc.llvm_func_name)
            if (
                not kernel.inline
                and sum(len(block.instructions) for block in code.blocks) > INLINED_INSTRUCTIONS
            ):
                code.attributes.add("noinline")
            name = f"CallTemplate({kernel.py_func.__name__})"
            return (
                typing.make_concrete_template(name, key=self, signatures=[compiled.signature]),
                python,
                kinds,
                {},
            )

    options = {
        "device": True,
        "debug": False,
        "opt": True,
        "lineinfo": False,
        "fastmath": False,
        "extensions": [],
    }
    return Device(
        _rebound(kernel.py_func), targetoptions=options | {"forceinline": kernel.inline, "inline": "never"}
    )


def _install() -> None:
    from numba.cuda.descriptor import cuda_target
    from numba.cuda.extending import typeof_impl

    from evenodds.engine.internals.primitives import view_type
    from evenodds.engine.primitives import View

    allow_deep_calls()
    typeof_impl.register(View)(lambda view, _: view_type(view))
    for context, registry in ((cuda_target.typing_context, typings), (cuda_target.target_context, lowerings)):
        context.refresh()
        context.install_registry(registry)


def launchable(function: Any) -> Any:
    """A CUDA kernel from a function that calls ours. The simulator calls them as the CPU compiled them."""
    if SIMULATED:
        return cuda.jit(function)
    _install()
    return cuda.jit(_rebound(function))


def to_ptx(function: Any, arrays: int) -> str:
    """Compile a function of so many int64 arrays for an H100, which needs no GPU and no driver."""
    from numba import types

    _install()
    card = SimpleNamespace(compute_capability=HOPPER)
    with mock.patch("numba.cuda.dispatcher.get_current_device", return_value=card):
        return str(cuda.compile_ptx(_rebound(function), (types.int64[::1],) * arrays, cc=HOPPER)[0])

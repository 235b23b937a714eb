"""Optimises linked LLVM code and emits it for this machine.

That runs as a script, in a process of its own: LLVM's options hold for a whole process and cannot be
taken back, so here they would change the user's own Numba code. It imports nothing of evenodds.
"""

import os
import pickle
import subprocess
import sys
from functools import cache
from typing import Any

import llvmlite.binding as llvm

START = b"\0emitted\0"  # a site's start-up files may print before it
OPTIONS = (
    "-min-jump-table-entries=16",  # for the short dispatches of rules, branches predict better than a table
    "-x86-cmov-converter=false",  # what is written without a branch is so for being hard to predict
    "-enable-ext-tsp-block-placement",  # lays blocks out for fewer jumps
    "-ext-tsp-apply-without-profile",
    "-unroll-runtime=false",  # only loops of a fixed length are worth unrolling
    "-unroll-allow-partial=false",
)


@cache
def host() -> dict[str, str]:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return {"cpu": llvm.get_host_cpu_name(), "features": llvm.get_host_cpu_features().flatten()}


def target_machine() -> Any:
    found = host()
    return llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(opt=3, jit=True, **found)


def pass_builder(machine: Any) -> Any:
    # Rules loop over a few seats or cards, where vectorising only adds code.
    tuning = llvm.create_pipeline_tuning_options(speed_level=2)
    tuning.loop_vectorization = tuning.slp_vectorization = tuning.loop_interleaving = False
    return llvm.create_pass_builder(machine, tuning)


def emitted(bitcode: bytes) -> tuple[bytes, tuple[str, ...]]:
    """The machine code, and the symbols that it needs from elsewhere."""
    done = subprocess.run(
        [sys.executable, "-P", __file__],
        input=bitcode,
        capture_output=True,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        check=False,
    )
    if done.returncode:
        raise OSError(
            f"the compiler stopped with status {done.returncode}. {done.stderr.decode(errors='replace')}"
        )
    code, imports = pickle.loads(done.stdout[done.stdout.index(START) + len(START) :])
    return code, imports


def _emit(bitcode: bytes) -> tuple[bytes, tuple[str, ...]]:
    for option in OPTIONS:
        llvm.set_option("evenodds", option)
    machine, module = target_machine(), llvm.parse_bitcode(bitcode)
    builder = pass_builder(machine)
    builder.getModulePassManager().run(module, builder)
    declared = [each.name for each in (*module.functions, *module.global_variables) if each.is_declaration]
    return machine.emit_object(module), tuple(name for name in declared if not name.startswith("llvm."))


if __name__ == "__main__":
    sys.stdout.buffer.write(START + pickle.dumps(_emit(sys.stdin.buffer.read())))

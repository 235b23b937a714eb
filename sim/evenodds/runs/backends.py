"""Where chunks are played: on threads, in processes, on a Dask cluster or on a GPU."""

import os
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import ExitStack
from queue import SimpleQueue
from typing import Any, TypeVar

from evenodds import __version__
from evenodds.engine.records import Flag, new_array
from evenodds.errors import InputError, match
from evenodds.runs.chunks import Batch, Chunk, machine_for, play_chunk
from evenodds.runs.setup import Setup

T = TypeVar("T")
Task = tuple[Batch, int, int]
MAX_JOBS = 4096
WORTH_SHARING = 0.03  # seconds of work
LOOPBACK = "127.0.0.1"
WAKING_SECONDS = 0.1
WORKER_SECONDS = 60  # to start


def awaited(future: Future[T]) -> T:
    """On Windows, Ctrl-C cannot break into a wait, so the wait is cut into short ones."""
    while not wait([future], WAKING_SECONDS).done:
        pass
    return future.result()


class Aside:
    """A thread for compiled code, which on the main thread would hold Ctrl-C off until it returned."""

    def __init__(self) -> None:
        self._work: SimpleQueue[Any] = SimpleQueue()
        threading.Thread(target=self._serve, daemon=True).start()

    def _serve(self) -> None:
        while item := self._work.get():
            future, function, args = item
            try:
                future.set_result(function(*args))
            except BaseException as error:
                future.set_exception(error)

    def submit(self, function: Callable[..., T], *args: Any) -> Future[T]:
        future: Future[T] = Future()
        self._work.put((future, function, args))
        return future

    def call(self, function: Callable[..., T], *args: Any) -> T:
        return awaited(self.submit(function, *args))

    def close(self) -> None:
        self._work.put(None)


def _compile(setup: Setup) -> None:
    machine_for(setup).compile()


class Threads:
    """Kernels release the GIL, so threads scale and share the compiled code."""

    name = "threads"
    chunk_seconds = 0.05
    most_rows = 100_000
    fewest_games = 1  # that keep the machine busy

    def __init__(self, jobs: int | None, stack: ExitStack, scheduler: str | None) -> None:
        self.asked_jobs, self.stack, self.scheduler = jobs, stack, scheduler
        self.stop = new_array(Flag, 1)
        self.aside = Aside()
        self._parallel: Any = None
        stack.callback(self.aside.close)

    @property
    def jobs(self) -> int:
        if self.asked_jobs is None:
            from joblib import cpu_count

            self.asked_jobs = int(cpu_count())
        return self.asked_jobs

    def compile(self, setup: Setup) -> None:
        self.aside.call(_compile, setup)

    def parallel(self, backend: str) -> Any:
        from joblib import Parallel

        if self._parallel is None:
            pool = Parallel(
                self.jobs, backend=backend, return_as="generator", batch_size=1, pre_dispatch="all"
            )
            self._parallel = self.stack.enter_context(pool)
        return self._parallel

    def play(self, tasks: Sequence[Task], seconds: float) -> Iterator[Chunk]:
        """The tasks' chunks, in order. `seconds` is an estimate of all their work."""
        if len(tasks) == 1 or seconds < WORTH_SHARING or self.jobs == 1:
            futures = [self.aside.submit(play_chunk, *task, self.stop) for task in tasks]
            while futures:
                yield awaited(futures.pop(0))
        else:
            yield from self.parallel("threading")((play_chunk, (*task, self.stop), {}) for task in tasks)


class Processes(Threads):
    name = "processes"
    chunk_seconds = 0.2

    def compile(self, setup: Setup) -> None:
        super().compile(setup)
        if self.jobs > 1:
            list(self.parallel("loky")([(_compile, (setup,), {})] * self.jobs))

    def play(self, tasks: Sequence[Task], seconds: float) -> Iterator[Chunk]:
        if self.jobs == 1:
            yield from super().play(tasks, seconds)
        else:
            yield from self.parallel("loky")((play_chunk, task, {}) for task in tasks)


def _version() -> str:
    import evenodds

    return evenodds.__version__


def _local_cluster(jobs: int, stack: ExitStack) -> str:
    """The workers are commands of their own, since Dask's would each run the user's script again."""
    from distributed import LocalCluster

    dashboard = {"dashboard_address": f"{LOOPBACK}:0"}
    cluster = stack.enter_context(
        LocalCluster(n_workers=0, host=LOOPBACK, dashboard_address=None, scheduler_kwargs=dashboard)
    )
    worker = [sys.executable, "-P", "-m", "distributed.cli.dask_worker", cluster.scheduler_address]
    worker += ["--host", LOOPBACK, "--nthreads", "1", "--no-nanny", "--no-dashboard"]
    worker += ["--dashboard-address", f"{LOOPBACK}:0", "--death-timeout", str(WORKER_SECONDS)]
    found_alike = os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
    for _ in range(jobs):
        process = stack.enter_context(subprocess.Popen(worker, env=found_alike, stderr=subprocess.DEVNULL))
        stack.callback(process.kill)
    return str(cluster.scheduler_address)


class Dask(Threads):
    name = "dask"
    chunk_seconds = 0.5
    most_rows = 250_000

    def __init__(self, jobs: int | None, stack: ExitStack, scheduler: str | None) -> None:
        super().__init__(jobs, stack, scheduler)
        try:
            from distributed import Client
        except ImportError:
            raise InputError('--backend dask needs the dask extra: pip install ".[dask]".') from None
        address = scheduler or _local_cluster(self.jobs, stack)
        try:
            self.client = stack.enter_context(Client(address, set_as_default=False, timeout=10))
            self.aside.call(self.client.wait_for_workers, 1 if scheduler else self.jobs, WORKER_SECONDS)
        except (OSError, ValueError) as error:
            raise InputError(f"cannot use the Dask scheduler at {address}: {error}") from None
        for worker, version in self.client.run(_version, on_error="return").items():
            if version != __version__:
                raise InputError(
                    f"the worker at {worker} has evenodds {version}, and this run needs {__version__}."
                )
        self.asked_jobs = sum(self.client.nthreads().values())

    def compile(self, setup: Setup) -> None:
        workers = list(self.client.nthreads())
        self.aside.call(
            self.client.gather,
            [
                self.client.submit(_compile, setup, workers=[each], allow_other_workers=True, pure=False)
                for each in workers
            ],
        )

    def play(self, tasks: Sequence[Task], seconds: float) -> Iterator[Chunk]:
        futures = [self.client.submit(play_chunk, *task, pure=False) for task in tasks]
        while futures:
            yield self.aside.call(futures.pop(0).result)


def open_backend(name: str | None, jobs: int | None, scheduler: str | None, stack: ExitStack) -> Threads:
    kinds: Iterable[str] = ("threads", "processes", "dask", "cuda")
    name = match(name or ("dask" if scheduler else "threads"), kinds, "back end")
    if jobs is not None:
        if not str(jobs).strip().removeprefix("-").isdecimal():
            raise InputError(f"jobs: {jobs!r} is not a whole number.")
        jobs = int(jobs)
    if jobs is not None and not 1 <= jobs <= MAX_JOBS:
        closest = min(max(jobs, 1), MAX_JOBS)
        raise InputError(
            f"jobs: {jobs} is out of range (1 to {MAX_JOBS}). The nearest valid value is {closest}."
        )
    if scheduler and name != "dask":
        raise InputError("--scheduler goes with --backend dask.")
    if name == "cuda":
        from evenodds.runs.gpu import Cuda

        return Cuda(jobs, stack, scheduler)
    return {"threads": Threads, "processes": Processes, "dask": Dask}[name](jobs, stack, scheduler)

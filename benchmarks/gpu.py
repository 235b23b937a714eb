"""Checks that the GPU plays the very games that the CPU does, and prints its speeds.

python benchmarks/gpu.py          on a machine with an NVIDIA GPU
python benchmarks/gpu.py --ptx    anywhere: only compiles each game for an H100
"""

import sys
import time

import evenodds
from evenodds.engine.internals import device
from evenodds.games import built_in_games
from evenodds.runs.gpu import program_for
from evenodds.runs.setup import Request

CHECKED_GAMES, TIMED_SECONDS = 20_000, 5


def compile_only(game: str) -> bool:
    setup, began = Request(game).resolve(), time.perf_counter()
    mixed = setup.played_by((["heuristic", "random"] * setup.seats)[: setup.seats])
    ptx = device.to_ptx(program_for(mixed)[0].launch, arrays=3)
    print(f"{game}: {len(ptx):,} bytes of PTX for sm_90 in {time.perf_counter() - began:.0f} s", flush=True)
    return True


def on_the_card(game: str) -> bool:
    agreed = True
    for strategy in ("random", "hold:at=20" if game == "pig" else "heuristic"):
        cpu, gpu = (
            evenodds.run(game, games=CHECKED_GAMES, seed=1, strategy=strategy, backend=each)
            for each in ("threads", "cuda")
        )
        games, seconds = 250_000, 0.0
        while seconds < TIMED_SECONDS / 4:
            games *= 4
            seconds = evenodds.run(
                game, games=games, seed=2, strategy=strategy, backend="cuda", table=False
            ).play_seconds
        agreed &= cpu.digest == gpu.digest
        print(
            f"{game}, {strategy}: digests {'agree' if cpu.digest == gpu.digest else 'DIFFER'}, {games / seconds:,.0f} games/s"
        )
    return agreed


if __name__ == "__main__":
    check = compile_only if "--ptx" in sys.argv else on_the_card
    if check is on_the_card and device.cuda.is_available():
        print(device.cuda.get_current_device().name)
    results = []
    for name in [each for each in sys.argv[1:] if each != "--ptx"] or built_in_games():
        try:
            results.append(check(name))
        except evenodds.InputError as error:
            print(f"{name}: {error}")
            results.append(False)
    sys.exit(not all(results))

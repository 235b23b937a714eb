"""What a plug-in's checks cost: python benchmarks/checks.py [GAME STRATEGY]..."""

import statistics
import sys
import time
from pathlib import Path

import evenodds

CONNECT_FOUR = str(Path(__file__).with_name("connect_four.py"))
PLAYED = [(CONNECT_FOUR, "random"), (CONNECT_FOUR, "search")]
SECONDS, PAIRS = 0.3, 9


def seconds(game: str, strategy: str, games: int, unchecked: bool) -> float:
    began = time.process_time()
    evenodds.run(
        game, strategy=strategy, games=games, seed=1, jobs=1, table=False, progress=False, unchecked=unchecked
    )
    return time.process_time() - began


def main(played: list[tuple[str, str]]) -> None:
    for game, strategy in played:
        games = 2
        for unchecked in (False, True):
            seconds(game, strategy, games, unchecked)
        while seconds(game, strategy, games, True) < SECONDS:
            games *= 2
        pairs = [[seconds(game, strategy, games, each) for each in (False, True)] for _ in range(PAIRS)]
        ratio = statistics.median(checked / unchecked for checked, unchecked in pairs)
        print(f"{game} --strategy {strategy}: the checks add {ratio - 1:.0%} to the time", flush=True)


if __name__ == "__main__":
    main(list(zip(sys.argv[1::2], sys.argv[2::2], strict=True)) or PLAYED)

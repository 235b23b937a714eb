"""Each speed beside its yardstick from the same run, as a Markdown table. Use an idle machine.

python benchmarks/run.py [SECTION ...]
"""

import sys

from commanding import content, large, reports, rows, small, start
from measuring import HEADINGS, Line, median_of, short, y
from playing import campaigns, games, jobs, search, strategies

SECTIONS = (games, campaigns, strategies, search, jobs, start, small, large, content, rows, reports)

if __name__ == "__main__":
    sections = {each.__name__: each for each in SECTIONS}
    print(HEADINGS)
    print(Line("Y: OpenSpiel's random Connect Four", f"{short(median_of(y))} games/s", "", "1 Y"), flush=True)
    for name in sys.argv[1:] or sections:
        for line in sections[name]():
            print(line, flush=True)

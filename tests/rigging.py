"""Loaded dice for set-up positions."""

import numpy as np

from evenodds.engine.streams import GOLDEN_GAMMA


def rig(stream, *faces, sides=6):
    """Move a stream to where its next rolls are these faces. Up to about seven six-sided dice."""
    block = 4096
    while block < 1 << 26:
        counters = np.arange(block + len(faces) + 1, dtype=np.uint64) * np.uint64(GOLDEN_GAMMA)
        mixed = (counters ^ (counters >> 30)) * np.uint64(0xBF58476D1CE4E5B9)
        mixed = (mixed ^ (mixed >> 27)) * np.uint64(0x94D049BB133111EB)
        rolls = (((mixed ^ (mixed >> 31)) >> 32) * np.uint64(sides) >> 32) + 1
        fits = np.ones(block, bool)
        for offset, face in enumerate(faces, 1):
            fits &= rolls[offset : offset + block] == face
        if fits.any():
            stream.counter = int(counters[fits.argmax()])
            return
        block *= 8
    raise AssertionError("too many dice to rig")

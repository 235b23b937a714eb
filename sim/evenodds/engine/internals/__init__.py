"""All that reaches below Numba's decorators. Nothing outside this package imports Numba or llvmlite."""

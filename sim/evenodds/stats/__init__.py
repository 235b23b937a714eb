"""Intervals, verdicts and ratings: pure functions of counts and arrays."""

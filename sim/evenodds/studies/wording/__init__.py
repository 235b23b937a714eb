"""Findings in plain words. Nothing here plays a game or judges a result."""

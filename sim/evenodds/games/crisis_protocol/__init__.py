"""Marvel Crisis Protocol, played on a continuous table."""

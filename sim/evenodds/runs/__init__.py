"""Playing games in bulk: set-ups, chunks, back ends, result tables and run folders."""

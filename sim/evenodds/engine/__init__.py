"""What a game and a strategy are: records, random streams, the play loop and compiling."""

"""What the questions share: playing, measuring, judging and conditions."""

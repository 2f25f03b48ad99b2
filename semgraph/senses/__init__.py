"""Uses to senses, their shares and intervals, and the test and ranking of change."""

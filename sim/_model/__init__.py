"""What the parts pass to each other: measures, outcomes, intervals, tallies and results. No play and no I/O."""

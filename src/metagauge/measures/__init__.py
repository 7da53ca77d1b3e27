"""From a table of trials to rows of the metrics table, for studies and users' files alike."""

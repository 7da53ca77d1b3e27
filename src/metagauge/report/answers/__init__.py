"""Plain answers about one model. They rest on intervals, by the rules in docs/results.md."""

"""Questions with keys: generators, dataset readers and the grader."""

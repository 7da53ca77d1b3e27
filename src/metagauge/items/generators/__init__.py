"""One module or package a domain; see `problem.Domain` for what each provides."""

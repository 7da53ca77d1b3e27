"""One module for each type of key. Each `compare` gives None unless it can read both sides."""

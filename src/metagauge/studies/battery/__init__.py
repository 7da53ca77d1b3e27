"""The Metacognitive Monitoring Battery (Cacioli, arXiv 2604.15702)."""

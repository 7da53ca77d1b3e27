"""MIRROR (Wang, arXiv 2604.19809): from knowing one's weak domains to acting on that."""

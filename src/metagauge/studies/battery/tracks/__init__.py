"""The generators of the six tracks. Their wording is part of the stored format."""

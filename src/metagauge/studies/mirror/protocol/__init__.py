"""MIRROR's items and experiments. All wording in this package is part of the stored format."""

"""The items of the five tasks. Their wording is part of the stored format."""

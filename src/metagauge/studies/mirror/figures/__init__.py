"""MIRROR's figures."""

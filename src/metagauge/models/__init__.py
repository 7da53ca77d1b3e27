"""Providers, the retry loop and the reply store, behind one `ask` call."""

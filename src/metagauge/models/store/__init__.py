"""The reply store: what was paid for, kept so that it is never asked for again."""

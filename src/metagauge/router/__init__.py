"""Proceed or escalate: control from outside the model, with a bound on the error rate."""

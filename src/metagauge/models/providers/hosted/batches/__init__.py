"""The vendors' batch APIs. docs/batches.md describes a batch's life."""

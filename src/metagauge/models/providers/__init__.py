"""One module for each way of getting a reply."""

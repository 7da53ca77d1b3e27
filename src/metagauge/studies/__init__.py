"""One folder a study; `contract` says what a folder holds."""

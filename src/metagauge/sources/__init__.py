"""Downloads, and the public data that several studies share."""

"""The style of figures, and the plots that several studies draw."""

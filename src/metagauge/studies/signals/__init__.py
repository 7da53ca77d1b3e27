"""Which signal of confidence tells best when a model is wrong."""

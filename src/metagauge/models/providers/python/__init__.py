"""`provider: python`: a function of the user's own stands for the model."""

"""From reply text to answer, confidence and decision."""

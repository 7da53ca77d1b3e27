"""Rescaling Confidence (Dai 2026): does the scale change what confidence tells us?"""

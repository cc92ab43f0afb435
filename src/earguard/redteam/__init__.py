"""Sends attacks and harmless cases through every layer, against a model that does as it is told."""

"""Builds the small graphs that the recipes describe, runs them in TensorFlow, and writes both as text."""

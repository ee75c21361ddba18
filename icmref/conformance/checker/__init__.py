"""Puts questions to another implementation, and explains what it gets wrong."""

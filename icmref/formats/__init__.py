"""Readers for what users bring."""

"""Readers for what users bring. reading.py is the one door for files, and flags.py for what is typed."""

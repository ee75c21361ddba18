"""Models side by side: tables, scans, decisions, real results and deals."""

"""Models side by side: tables, scans, decisions and deals."""

"""What users see: text for the terminal. Nothing here prints."""

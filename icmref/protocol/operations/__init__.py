"""One file for each operation. Nothing is imported here, so that a command loads only the record that it prints."""

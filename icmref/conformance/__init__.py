"""The golden corpus, the checker that puts it to any implementation, and helpers for a user's own tests."""

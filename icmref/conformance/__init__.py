"""The golden corpus and the protocol that any implementation can speak."""

"""The questions, the rules and the answers that every other package speaks, as frozen values. Computes no equity."""

"""The questions and answers that every other package speaks. Computes no equity."""

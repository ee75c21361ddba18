"""What any part may need: errors, limits, wording, the cache, atomic files, progress and the policy for long jobs."""

"""HoldemResources Calculator (HRC): payout structures, and hand exports as a zip or a folder."""

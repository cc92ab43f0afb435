"""How `step` moves a turn along."""

"""The append-only record of a run's generations: champions, packs and births."""

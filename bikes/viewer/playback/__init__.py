"""Steps simulations and yields snapshots."""

"""The laboratory: figures, reports, experiments and the Gymnasium environment."""

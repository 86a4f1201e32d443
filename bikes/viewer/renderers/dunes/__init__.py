"""The dunes' renderer."""

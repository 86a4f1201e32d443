"""Panels, charts and toasts."""

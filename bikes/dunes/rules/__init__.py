"""How a ride ends and what it scores."""

"""What every output shares: live figures, listings, diagrams, published figures and the look of a page."""

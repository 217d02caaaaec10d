"""Text, numbers and units, sheets, archives and versioned files. Knows nothing of measurements."""

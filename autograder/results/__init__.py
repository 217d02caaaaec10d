"""What was measured: the record, the catalogue, the estimators, and values with their intervals."""

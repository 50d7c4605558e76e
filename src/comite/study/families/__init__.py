"""What each family of methods does with one fold. Each has `estimator` and `evaluate`."""

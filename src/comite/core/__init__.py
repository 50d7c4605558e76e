"""What every estimator stands on: rows, members, the vote, and compiling."""

"""Fitted methods at work: saving, loading, predicting, and the reasons for a prediction."""

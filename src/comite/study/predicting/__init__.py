"""Put a study's winner to work: choose it, fit it, and label new files and batches."""

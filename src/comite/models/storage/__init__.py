"""The model file: fitted state as data, from which no code is ever run."""

"""Small networks on piecewise-linear encodings."""

"""C4.5: estimators over array-only kernels."""

"""Seeds that depend on what is being computed, and never on the order or the worker."""

import hashlib

RULE = "the first four bytes of SHA-256(study seed/base/repeat/fold/purpose)"


def derive_seed(study_seed: int, base: str, repeat: int, fold: int, purpose: str) -> int:
    """A seed below 2**32. The study's name is left out, so studies with one seed share their folds."""
    text = f"{study_seed}/{base}/{repeat}/{fold}/{purpose}"
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:4])

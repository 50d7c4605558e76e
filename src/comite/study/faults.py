"""How a stage's exit status tells a transient error, which is worth another try, from the others."""

import os

BAD_INPUT = 2
TRANSIENT = os.EX_TEMPFAIL
# A killed worker, a lost connection, an input that was edited meanwhile, another DVC command at work.
TRANSIENT_ERRORS = (ChildProcessError, ConnectionError, TimeoutError, InterruptedError, BlockingIOError)

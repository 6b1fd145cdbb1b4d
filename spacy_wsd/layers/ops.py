"""The matrix products of the small layers. NumPy's are faster than thinc's default, Blis."""

import os
from functools import cache
from threading import Lock
from typing import Any

from thinc.api import NumpyOps
from threadpoolctl import ThreadpoolController

# The limit is the whole process's. Two threads that set it at once would never restore it.
_LIMITING = Lock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_LIMITING.acquire,
        after_in_parent=_LIMITING.release,
        after_in_child=_LIMITING.release,
    )


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


class OneThreadOps(NumpyOps):
    """It does not fight the encoder for cores, and rounds alike in every process."""

    def gemm(self, *args: Any, **options: Any) -> Any:
        with _LIMITING, _blas().limit(limits=1):
            return super().gemm(*args, **options)


TRAINING_OPS = NumpyOps(use_blis=False)
PREDICTION_OPS = OneThreadOps(use_blis=False)

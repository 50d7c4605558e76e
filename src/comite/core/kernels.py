"""Compile functions with Numba, once for each version of their source.

Numba keys its cache on a function's own file, so it would keep old code after a helper in another file
changes. Here the key covers every file with compiled code in the function's package. Compiled code
therefore calls helpers of its own package only.
"""

import gc
import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache, UserWideCacheLocator
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from platformdirs import user_cache_path

Function = TypeVar("Function", bound=Callable[..., Any])
_SHARED = Path(__file__), Path(__file__).with_name("lanes.py")  # by the kernels of all packages


class _HelperLibrary(JITCodeLibrary):
    """Leaves optimisation and machine code to the kernel that links it in.

    Numba would do both again at each level of calls, which takes most of a first compilation.
    """

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout
        for function in module.functions:
            if not function.is_declaration:  # for which Numba would set up all the passes too
                passes, builder = self._codegen._function_pass_manager()
                passes.run(function, builder)

    def _optimize_final_module(self) -> None:
        self._shared_module = self._final_module.clone()
        for module, linkage in (
            (self._shared_module, "linkonce_odr"),
            (self._final_module, "available_externally"),
        ):
            for function in module.functions:
                if not function.is_declaration and function.linkage.name in {"external", "linkonce_odr"}:
                    function.linkage = linkage


class _HelperCompiler(Compiler):
    def define_pipelines(self) -> Any:
        self.state.library = _HelperLibrary(self.state.targetctx.codegen(), "helper")
        return super().define_pipelines()


class _KernelLibrary(JITCodeLibrary):
    """Makes its helpers private, so that a call passes only those fields of its arrays that are used."""

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if function.linkage.name == "linkonce_odr":
                function.linkage = "internal"
        super()._optimize_final_module()


class _KernelCompiler(Compiler):
    def define_pipelines(self) -> Any:
        self.state.library = _KernelLibrary(self.state.targetctx.codegen(), "kernel")
        self.state.library.enable_object_caching()
        return super().define_pipelines()

    def compile_extra(self, function: Any) -> Any:
        """Compiling makes millions of objects, and collecting garbage as often as usual slows it."""
        usual = gc.get_threshold()
        gc.set_threshold(200_000)
        try:
            return super().compile_extra(function)
        finally:
            gc.set_threshold(*usual)


_HELPER = {"_nrt": False, "no_cpython_wrapper": True, "pipeline_class": _HelperCompiler}


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL, and is cached on disk."""
    compiled, config = _compile(function, nogil=True, pipeline_class=_KernelCompiler), cast(Any, numba.config)
    others, config.CACHE_LOCATOR_CLASSES = config.CACHE_LOCATOR_CLASSES, f"{__name__}.SourceLocator"
    try:
        with suppress(RuntimeError):  # no writable cache folder, as in a read-only container
            compiled._cache = _OptionalCache(function)
    finally:
        config.CACHE_LOCATOR_CLASSES = others
    return compiled


def helper(function: Function) -> Function:
    """Compile a function that only kernels call. It cannot allocate, so it counts no references."""
    return _compile(function, **_HELPER)


def inline(function: Function) -> Function:
    """A helper for hot loops, which is always compiled into its caller."""
    return _compile(function, forceinline=True, **_HELPER)


def _compile(function: Callable[..., Any], **options: Any) -> Any:
    options |= {"error_model": "numpy", "no_cfunc_wrapper": True}
    return numba.njit(**options)(function)


@cache
def _cache_folder(package: Path) -> Path:
    sources = (path.read_bytes() for path in sorted(package.glob("*.py")))
    compiled = b"".join(source for source in sources if b"from comite.core.kernels import" in source)
    digest = hashlib.sha256(compiled + b"".join(path.read_bytes() for path in _SHARED)).hexdigest()[:16]
    root = os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("comite")
    return Path(root, f"{package.name}-{digest}")


class SourceLocator(UserWideCacheLocator):
    """Tells Numba to keep a kernel in a folder named after its package's source."""

    def __init__(self, function: Callable[..., Any], file: str) -> None:
        super().__init__(function, file)
        self._folder = _cache_folder(Path(file).parent)

    def get_cache_path(self) -> str:
        return str(self._folder)


class _OptionalCache(FunctionCache):
    """A cache only saves time, so a damaged file or a full disk means compiling, never failing."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)
        except Exception:  # unpickling can raise anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(Exception):
            super().save_overload(sig, data)

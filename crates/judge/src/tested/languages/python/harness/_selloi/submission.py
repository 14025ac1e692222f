"""The compiled submission, and what can be told from its code."""

import os
import sys
from opcode import opmap
from types import CodeType

# Modules whose only lasting state is their own attributes, those of their classes, and the seed of `random`.
STATELESS = frozenset(
    "__future__ abc bisect cmath collections copy dataclasses datetime enum fractions functools heapq "
    "itertools math operator random re statistics string time typing".split()
)
# Names through which code reaches beyond its own module.
REACHING = frozenset(
    "__builtins__ __del__ __import__ __subclasses__ breakpoint compile eval exec globals help open vars".split()
)
# What of `sys` may be used as well. Of its streams, `__stdout__` and `__stderr__` outlive a context.
STREAM_USE = frozenset("__doc__ __name__ argv exit float_info maxsize stderr stdin stdout".split())
STREAM_CHANGES = frozenset("close detach fileno getattr reconfigure setattr".split())
# Importing these does something.
ACTING = frozenset("__hello__ __phello__ antigravity this turtle".split())


class Submission:
    """A submission that compiles."""

    def __init__(self, name: str, source: bytes, path: str) -> None:
        self.name = name
        self.path = path
        self.code = compile(source.decode(), path, "exec", dont_inherit=True)
        self.names: set[str] = set()
        self.imports: set[str] = set()
        self._scan(self.code)
        self._preloaded: dict[str, dict[str, object]] | None = None
        self._classes: list[tuple[type, dict[str, object]]] = []
        reaching = REACHING | ((vars(sys).keys() - STREAM_USE) | STREAM_CHANGES if "sys" in self.imports else set())
        self._stays_inside = self.names.isdisjoint(reaching)

    def _scan(self, code: CodeType) -> None:
        self.names.update(code.co_names)
        argument, import_name, extended = 0, opmap["IMPORT_NAME"], opmap["EXTENDED_ARG"]
        if import_name in code.co_code[::2]:
            for operation, byte in zip(code.co_code[::2], code.co_code[1::2], strict=True):
                argument |= byte
                if operation == import_name:
                    self.imports.add(code.co_names[argument])
                argument = argument << 8 if operation == extended else 0
        for constant in code.co_consts:
            if isinstance(constant, CodeType):
                self._scan(constant)

    def preload(self) -> None:
        """Import the submission's libraries once, instead of in every context."""
        if self._preloaded is not None:
            return
        self._preloaded = {}
        own = {entry.removesuffix(".py") for entry in os.listdir()} | ACTING
        for name in self.imports:
            if name.partition(".")[0] not in own:
                try:
                    __import__(name)
                except Exception:
                    continue  # The submission's own import will raise it, on the right line.
                if name in STATELESS or name == "sys":
                    self._preloaded[name] = attributes = dict(vars(sys.modules[name]))
                    self._classes += [(it, dict(vars(it))) for it in attributes.values() if isinstance(it, type)]

    def imports_little(self) -> bool:
        """Whether it imports nothing but stateless libraries and `sys`."""
        return self.imports.issubset(self._preloaded or ())

    def leaves_no_trace(self) -> bool:
        """Whether `restore` undoes all that a run can change, so that it needs no process of its own."""
        return self.imports_little() and self._stays_inside

    def restore(self) -> None:
        """Make the preloaded libraries as they would be in a new process."""
        for name, attributes in (self._preloaded or {}).items():
            if (current := vars(sys.modules[name])) != attributes:
                for added in current.keys() - attributes.keys():
                    del current[added]
                current.update(attributes)
        for kind, attributes in self._classes:
            if vars(kind) != attributes:
                for added in vars(kind).keys() - attributes.keys():
                    type.__delattr__(kind, added)
                for name, value in attributes.items():
                    if vars(kind).get(name, self) is not value:
                        type.__setattr__(kind, name, value)
        for name in ("random", "numpy.random"):
            if name in sys.modules:
                sys.modules[name].seed()

"""Coverage."""

import attrs

from spvmod import Module, Note

from ._scope import Instrumenting, Scope


@attrs.frozen(kw_only=True)
class Coverage(Instrumenting):
    """Count the executions of each block, and so of each source line."""

    def __call__(self, module: Module) -> list[Note]:
        scope = Scope(self, module)
        for _, block, instructions in scope.blocks():
            if instructions:
                scope.probes.count_block(block, instructions)
        return scope.probes.notes

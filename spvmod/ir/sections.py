"""The sections of a module, in the specification's order, and the opcodes that belong to each."""

from enum import IntEnum
from functools import cache

from spvmod.enums import Op
from spvmod.grammar.syntax import syntax_of


class Section(IntEnum):
    """The sections of a module, in the order of the specification's logical layout."""

    CAPABILITIES = 1
    EXTENSIONS = 2
    IMPORTS = 3
    MEMORY_MODEL = 4
    ENTRY_POINTS = 5
    EXECUTION_MODES = 6
    SOURCES = 7
    NAMES = 8
    PROCESSES = 9
    ANNOTATIONS = 10
    GLOBALS = 11
    FUNCTIONS = 12


_HOMES: dict[int, Section] = {
    opcode: section
    for section, opcodes in {
        Section.CAPABILITIES: (Op.Capability, Op.ConditionalCapabilityINTEL),
        Section.EXTENSIONS: (Op.Extension, Op.ConditionalExtensionINTEL),
        Section.IMPORTS: (Op.ExtInstImport,),
        Section.MEMORY_MODEL: (Op.MemoryModel, Op.SamplerImageAddressingModeNV),
        Section.ENTRY_POINTS: (Op.EntryPoint, Op.ConditionalEntryPointINTEL),
        Section.EXECUTION_MODES: (Op.ExecutionMode, Op.ExecutionModeId),
        Section.SOURCES: (Op.String, Op.Source, Op.SourceContinued, Op.SourceExtension),
        Section.NAMES: (Op.Name, Op.MemberName),
        Section.PROCESSES: (Op.ModuleProcessed,),
        Section.ANNOTATIONS: (Op.MemberDecorateIdEXT,),
        Section.FUNCTIONS: (Op.Function, Op.GraphEntryPointARM, Op.GraphARM),
    }.items()
    for opcode in opcodes
}

RETURNS = (Op.Return, Op.ReturnValue)
ABANDONING = (Op.Kill, Op.TerminateInvocation, Op.IgnoreIntersectionKHR, Op.TerminateRayKHR, Op.EmitMeshTasksEXT)
"""These end the invocation, and not only the function."""
TERMINATORS = frozenset(
    {Op.Branch, Op.BranchConditional, Op.Switch, Op.Unreachable, Op.AbortKHR, *RETURNS, *ABANDONING}
)
MERGES = frozenset({Op.SelectionMerge, Op.LoopMerge})
LINE_MARKERS = frozenset({Op.Line, Op.NoLine})


@cache
def home_of(opcode: int) -> Section | None:
    """The one section that may hold `opcode`; None for what can stand in a function."""
    syntax = syntax_of(opcode)
    # By name, because the grammar files many types and constants under other classes.
    if syntax.name.startswith(("Type", "Constant", "SpecConstant", "GraphConstant")):
        return Section.GLOBALS
    return Section.ANNOTATIONS if syntax.category == "Annotation" else _HOMES.get(opcode)


_COMPUTING = frozenset(
    {"Arithmetic", "Bit", "Relational_and_Logical", "Conversion", "Composite", "Derivative", "Barrier", "Non-Uniform"}
    | {"Primitive", "Debug", "Control-Flow", "Miscellaneous"}
)
_MORE_THAN_COMPUTING = frozenset(
    {Op.Label, Op.Phi, Op.Select, Op.CopyObject, Op.Bitcast, Op.ReturnValue, Op.CooperativeMatrixReduceNV}
)


@cache
def bears_on_memory(opcode: int) -> bool:
    """False for what can neither touch memory, nor pass a pointer on, nor call, nor start a block or function."""
    return opcode in _MORE_THAN_COMPUTING or syntax_of(opcode).category not in _COMPUTING

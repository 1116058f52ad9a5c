"""The Python toolkit for SPIR-V: load, reflect, rewrite, instrument and validate.

The names here are the public surface, together with `spvmod.enums`, `spvmod.passes` and `spvmod.runtime`. Each is
imported on first use, so that a command pays only for what it needs. tools/generate.py writes `__init__.pyi` from this.
"""

from importlib import import_module

_PUBLIC = {
    "spvmod.analysis.calls": "CallGraph",
    "spvmod.analysis.control_flow": "ControlFlow",
    "spvmod.analysis.memory.operands": "MemoryAccess memory_operands_of",
    "spvmod.analysis.memory.pointers": "PointerPath Step trace_pointer",
    "spvmod.analysis.memory.query": "MemoryAnalysis",
    "spvmod.analysis.source_lines": "SourceLocation source_files source_location",
    "spvmod.command": "Command CommandShader Resource",
    "spvmod.edit.blocks": "can_split_before split_block",
    "spvmod.edit.building.builder": "Builder",
    "spvmod.edit.reshape.functions": "add_parameter clone_function replace_parameter",
    "spvmod.edit.guards": "guard why_not_guardable",
    "spvmod.edit.reshape.inlining": "inline_call",
    "spvmod.edit.reshape.locations": "add_input add_output",
    "spvmod.edit.reshape.struct_members": "add_member remove_member retype_member",
    "spvmod.edit.reshape.outputs": "at_final_outputs builtin_output",
    "spvmod.edit.reshape.replacing": "replace_variable",
    "spvmod.edit.reshape.member_accesses": "replace_member",
    "spvmod.edit.dead_code": "erase_dead",
    "spvmod.edit.reshape.variables": "retype_variable",
    "spvmod.enums": "BuiltIn Capability Decoration ExecutionMode ExecutionModel Op StorageClass",
    "spvmod.errors": """DeviceError EditError FileError LayoutError LimitError MalformedModuleError NotFoundError
        OperandError SpvmodError ToolError UsageError ValidationError""",
    "spvmod.hlsl": "UserType",
    "spvmod.instrument.report.findings": "Finding",
    "spvmod.instrument.probes.guarding": "Guard",
    "spvmod.instrument.report.host_side": "Recorded",
    "spvmod.instrument.format.descriptions": "Gap",
    "spvmod.instrument.format.host_data": "BoundBuffer",
    "spvmod.instrument.probes.instrumenter": "Instrumenter",
    "spvmod.instrument.format.manifest": "Manifest",
    "spvmod.instrument.placement.record_set": "RecordSet",
    "spvmod.instrument.report.report": "Report",
    "spvmod.instrument.probes.selection": "InstrumentingPass Selection",
    "spvmod.instrument.probes.sites": "Check Related",
    "spvmod.ir.collector": "paused_collector",
    "spvmod.ir.instruction": "Block Function Instruction Type",
    "spvmod.ir.sections": "Section",
    "spvmod.ir.type_kinds": """ArrayType BoolType FloatType FunctionType ImageType IntType MatrixType PointerType
        RuntimeArrayType SampledImageType SamplerType StructType UntypedPointerType VectorType VoidType""",
    "spvmod.ir.values": "Constant EntryPoint ExtendedInstruction Variable",
    "spvmod.linking": "link",
    "spvmod.linking.capabilities": "trim_capabilities",
    "spvmod.module": "Module assemble load",
    "spvmod.pipeline": "Note",
    "spvmod.reflection": "Reflection pipeline_layout reflect",
    "spvmod.target": "DriverFault Target",
    "spvmod.types.evaluate": "Evaluator",
    "spvmod.types.manager": "TypeManager",
    "spvmod.validation": "ValidationOptions",
}
_HOMES = {name: home for home, names in _PUBLIC.items() for name in names.split()}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> object:
    if name in ("enums", "passes", "runtime"):
        return import_module(f"spvmod.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module 'spvmod' has no attribute {name!r}")
    globals()[name] = getattr(import_module(_HOMES[name]), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__

"""The global variables that probes use.

Their types hold only 32-bit words and need no capability, so for speed they are declared without the TypeManager's
checks.
"""

from spvmod.binary import encode_string
from spvmod.enums import Decoration, Op, StorageClass
from spvmod.grammar.operands import finish
from spvmod.instrument.placement.binding_slots import bound_variables
from spvmod.ir.accessors import previous_of, raw_words
from spvmod.ir.contents import editor_of
from spvmod.ir.instruction import Instruction, Type
from spvmod.ir.sections import Section
from spvmod.ir.values import Variable
from spvmod.module import Module
from spvmod.types.declare import table_of

RECORDS_NAME = "spvmod.records"
SIGNATURE = 0xF5B7A0D1
"""The routines that write records use this number where any large one would do. Stripping a module leaves it."""


def is_instrumented(module: Module) -> bool:
    word = module.types.find_int(32, signed=False)
    if word is not None and module.types.find_constant(word, SIGNATURE) and module.instructions(Op.AtomicIAdd):
        return True
    return any(item.name == RECORDS_NAME for item in bound_variables(module))  # release 0.1.0 had no signature


def _decorate(target: Instruction, kind: Decoration, *operands: int) -> None:
    editor_of(target.module).put_last(Section.ANNOTATIONS, Op.Decorate, None, (target.id, int(kind), *operands))


def give_name(target: Instruction, name: str) -> None:
    editor_of(target.module).put_last(Section.NAMES, Op.Name, None, (target.id, *encode_string(name)))


def plain_type(module: Module, opcode: Op, *operands: int) -> Type:
    """Find or declare an undecorated type, from operands that are words already."""
    found: Type | None = table_of(module.types).find_words(finish([opcode, 0, *operands]))
    return found or editor_of(module).put_last(Section.GLOBALS, opcode, None, operands)


def _pointer(storage_class: StorageClass, type: Type) -> Type:
    if type.is_scalar or type.is_vector:
        return plain_type(type.module, Op.TypePointer, int(storage_class), type.id)
    editor = editor_of(type.module)  # the type is new, so nothing points to it yet
    return editor.put_last(Section.GLOBALS, Op.TypePointer, None, (int(storage_class), type.id))  # type: ignore[no-any-return]


def _variable(module: Module, storage_class: StorageClass, type: Type, name: str, *initializer: int) -> Variable:
    pointer = _pointer(storage_class, type)
    operands = int(storage_class), *initializer
    variable: Variable = editor_of(module).put_last(Section.GLOBALS, Op.Variable, pointer, operands)
    give_name(variable, name)
    module.list_in_interface(variable)
    return variable


def record_buffer(module: Module, slot: tuple[int, int]) -> Variable:
    """A block that holds one runtime array of words."""
    types, editor = module.types, editor_of(module)
    is_old = module.version < (1, 3)  # where the StorageBuffer class would need a device extension
    words = editor.put_last(Section.GLOBALS, Op.TypeRuntimeArray, None, (types.get_int(32).id,))
    _decorate(words, Decoration.ArrayStride, 4)
    block = editor.put_last(Section.GLOBALS, Op.TypeStruct, None, (words.id,))
    _decorate(block, Decoration.BufferBlock if is_old else Decoration.Block)
    editor.put_last(Section.ANNOTATIONS, Op.MemberDecorate, None, (block.id, 0, int(Decoration.Offset), 0))
    editor.put_last(Section.NAMES, Op.MemberName, None, (block.id, 0, *encode_string("words")))
    give_name(block, "spvmod.Records")
    table_of(types).set_exclusive(words)
    table_of(types).set_exclusive(block)
    variable = _variable(module, StorageClass.Uniform if is_old else StorageClass.StorageBuffer, block, RECORDS_NAME)
    _decorate(variable, Decoration.DescriptorSet, slot[0])
    _decorate(variable, Decoration.Binding, slot[1])
    return variable


def private_variable(name: str, initializer: Instruction) -> Variable:
    return _variable(
        initializer.module, StorageClass.Private, initializer.result_type, f"spvmod.{name}", initializer.id
    )


def numbers(module: Module, *values: int) -> list[Instruction]:
    """Some uint32 constants."""
    word = module.types.get_int(32)
    return [module.types.get_constant(word, value) for value in values]


def _array(module: Module, length: int, is_zeroed: bool) -> tuple[Type, tuple[int, ...]]:
    """A type, and the id of its zeros if they are wanted. SPIR-V allows the type twice, so none is searched for."""
    editor, (count,) = editor_of(module), numbers(module, length)
    array = editor.put_last(Section.GLOBALS, Op.TypeArray, None, (count.result_type.id, count.id))
    return array, (editor.put_last(Section.GLOBALS, Op.ConstantNull, array, ()).id,) if is_zeroed else ()


def private_array(module: Module, name: str, length: int, is_zeroed: bool) -> Variable:
    array, initializer = _array(module, length, is_zeroed)
    return _variable(module, StorageClass.Private, array, f"spvmod.{name}", *initializer)


def resize(variable: Variable, length: int) -> None:
    """Give a Private array of words another length."""
    _redeclare(variable, *_array(variable.module, length, is_zeroed=variable.initializer is not None))


def reinitialize(variable: Variable, initializer: Instruction) -> None:
    """Give a Private variable another initial value."""
    _redeclare(variable, initializer.result_type, (initializer.id,))


def _redeclare(variable: Variable, type: Type, initializer: tuple[int, ...]) -> None:
    editor, pointer = editor_of(variable.module), _pointer(StorageClass.Private, type)
    first_word, _, result, storage_class, *_ = raw_words(variable)
    editor.rewrite(variable, (first_word, pointer.id, result, storage_class, *initializer))
    editor.unlink(variable)  # it has to follow its type and its value
    editor.link(variable, previous_of(editor.starts[Section.FUNCTIONS]))

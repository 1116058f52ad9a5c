"""Seeded random edits and random damage."""

import random
import struct
from contextlib import suppress

import pytest
from support import DATA, SAMPLES, sample

import spvmod
from spvmod import BuiltIn, Decoration, EditError, Op, SpvmodError, StorageClass, passes
from spvmod.grammar.operands import without_result
from spvmod.ir.accessors import raw_words
from spvmod.ir.contents import editor_of
from spvmod.types.declare import table_of

EDITED = [
    "cases/decoration-groups",
    "cases/switch-64-bit",
    "cases/loop-header-access",
    "cases/multi-entry-resources",
    "cases/buffer-reference-cycle",
    "cases/spec-op-array-length",
    "cases/io-block-patch-component",
    "cases/slang-counter-buffer",
]
NAMES = ["a", "b", "c"]
DECORATIONS = [Decoration.Binding, Decoration.DescriptorSet, Decoration.ArrayStride, Decoration.SpecId]


def indexes(module):
    """What every index says, in terms that two modules with the same bytes share."""
    everything, types = list(module.instructions()), module.types
    place = {None: None} | {item: at for at, item in enumerate(everything)}

    def places(items):
        return [place[item] for item in items]

    def declared(item):
        if not isinstance(item, spvmod.Type | spvmod.Constant):
            return None
        return places(table_of(types).declarations.with_words(without_result(raw_words(item))))

    return {
        "ids": [item.id and place[module[item.id]] for item in everything],
        "uses": [sorted(places(item.uses)) for item in everything],
        "names": [item.name for item in everything],
        "decorations": [sorted(place[applied.instruction] for applied in item.decorations) for item in everything],
        "places": [(item.section, place[item.block], place[item.function]) for item in everything],
        "blocks": [places(block.instructions()) for function in module.functions for block in function.blocks],
        "declarations": [declared(item) for item in everything],
        "by name": [places(types.find_variables(name)) for name in NAMES],
        "by slot": [places(types.find_variables(set=at // 3, binding=at % 3)) for at in range(9)],
        "by SpecId": places(map(types.find_spec_constant, range(3))),
        "built-ins": places(map(types.find_builtin, (BuiltIn.Position, BuiltIn.GlobalInvocationId))),
        "capabilities": editor_of(module).requirements.enabled,
    }


def edit(module, choose):
    types = module.types
    everything = list(module.instructions())
    result = choose.choice([item for item in everything if item.id and item.opcode != Op.DecorationGroup])
    declaration = choose.choice([*types, *types.variables, *types.constants])
    code = [item for item in everything if item.block and not isinstance(item, spvmod.Block)]
    u32, site = types.get_int(32), choose.choice(code)
    number = types.get_constant(u32, choose.randrange(1, 5))
    match choose.randrange(12):
        case 0:
            module.insert(Op.IAdd, number, number, type=u32, before=site)
        case 1:
            type = types.get_array(types.get_float(choose.choice([16, 32, 64])), number)
            types.create_variable(StorageClass.Private, types.get_struct([type]), name=choose.choice(NAMES))
        case 2:
            if not isinstance(result, spvmod.Block | spvmod.Function):
                result.erase()
        case 3:
            preamble = module.instructions(Op.Name, Op.Decorate, Op.MemberDecorate, Op.GroupDecorate, Op.Capability)
            module.erase(*choose.sample(preamble, min(len(preamble), 1)))
        case 4:
            for item in module.instructions(Op.IAdd, Op.TypeArray)[-2:]:
                item.set_operand("operand_1" if item.block else "length", number)
        case 5:
            alike = [item for item in types.constants if item.type is u32 and item.opcode == Op.Constant]
            choose.choice(alike).replace_uses_with(number)
        case 6:
            module.move(choose.choice(code), before=site)
        case 7:
            declaration.decorate(choose.choice(DECORATIONS), choose.randrange(3))
        case 8:
            for applied in declaration.decorations[:1]:
                declaration.undecorate(applied.kind, member=applied.member)
        case 9:
            declaration.name = choose.choice([*NAMES, None])
        case 10:
            module.insert(Op.Label, before=site)
        case 11:
            module.renumber() if choose.random() < 0.3 else module.insert_copy(declaration)


@pytest.mark.parametrize("name", EDITED)
def test_after_random_edits_each_index_equals_one_built_afresh(name):
    for seed in range(3):
        module, choose = sample(name), random.Random(seed)
        if seed:  # otherwise each index is first built in the middle of the edits
            indexes(module)
        for _ in range(5):
            for _ in range(12):
                with suppress(EditError):
                    edit(module, choose)
            assert indexes(module) == indexes(spvmod.load(module.to_bytes())), seed


def test_an_index_built_on_an_empty_module_follows_it():
    module = spvmod.Module()
    module.types.get_bool().erase()
    array = module.insert(Op.TypeRuntimeArray, module.types.get_int(32))
    module.insert(Op.Decorate, array, Decoration.ArrayStride, 4)
    module.renumber()
    assert module.types.find_runtime_array(array.element_type, stride=4) is array


def questions(module):
    types = module.types
    yield from (module.to_bytes, module.disassemble, module.__repr__, lambda: types.find_variable("data"))
    yield from (lambda: types.find_builtin(BuiltIn.Position), types.find_push_constant, lambda: types.find_float(64))
    for item in module.instructions():
        yield lambda item=item: (item.operands, item.uses, item.name, item.decorations)
    for item in types:
        yield from (lambda item=item: item.spelling, lambda item=item: types.size_of(item))
        yield from (lambda item=item: types.layout_of(item, "std140"), lambda item=item: types.get_zero(item))
        yield lambda item=item: (item.is_signed, types.get_without_layout(item))
    for item in types.constants:
        yield from (lambda item=item: item.value, lambda item=item: types.evaluate(item, {0: 1}))
    other = spvmod.Module((1, 3)).types
    for item in types:
        yield lambda item=item: types.is_same(item, other.import_type(item), names=True)
    yield lambda: [block.successors for function in module.functions for block in function.blocks]
    yield lambda: types.create_storage_buffer(types.get_struct([types.get_int(32)]), set=6, binding=9)
    yield lambda: types.get_builtin(BuiltIn.LocalInvocationIndex)
    yield from (lambda: passes.InjectUserType()(module), module.renumber, module.to_bytes)


def damaged(data, choose):
    words = list(struct.unpack(f"<{len(data) // 4}I", data))
    declarations = [item.word_offset for item in spvmod.load(data).section(spvmod.Section.GLOBALS)]
    for _ in range(choose.choice([1, 1, 3])):
        at = choose.choice([choose.randrange(len(words)), choose.choice(declarations) + choose.randrange(4)])
        old = words[at]
        changes = [0, 0xFFFFFFFF, old + 1, old - 1, old + 0x10000, *(choose.randrange(1, 40) for _ in range(4))]
        words[at] = choose.choice(changes) & 0xFFFFFFFF
    return struct.pack(f"<{len(words)}I", *words)


def survive(seed, rounds):
    choose, loaded = random.Random(seed), 0
    small = [path for path in SAMPLES if path.stat().st_size < 2500 and path.parent != DATA / "clspv"]
    for _ in range(rounds):
        data = damaged(choose.choice(small).read_bytes(), choose)
        try:
            module = spvmod.load(data)
        except SpvmodError:
            continue
        loaded += 1
        assert module.to_bytes() == data
        for question in questions(module):
            with suppress(SpvmodError):
                question()
    return loaded


@pytest.mark.parametrize("seed", range(2))
def test_damage_raises_only_spvmod_errors(seed):
    assert survive(seed, 120) > 50

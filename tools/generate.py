"""Write the tables and stubs that come from Khronos's grammar: tools/dev python tools/generate.py [--check]"""

import json
import keyword
import os
import re
import runpy
import sys
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parent.parent
BANNER = "# Written by tools/generate.py from the grammar in Khronos's SPIRV-Headers (MIT licence). Do not edit.\n"
Json = dict[str, Any]

# By the name under which a module imports the set, less any version.
EXTENDED_SETS = {
    "Arm.MotionEngine": "arm.motion-engine.100",
    "DebugInfo": "debuginfo",
    "GLSL.std": "glsl.std.450",
    "NonSemantic.ClspvReflection": "nonsemantic.clspvreflection",
    "NonSemantic.DebugBreak": "nonsemantic.debugbreak",
    "NonSemantic.DebugPrintf": "nonsemantic.debugprintf",
    "NonSemantic.Shader.DebugInfo": "nonsemantic.shader.debuginfo",
    "NonSemantic.VkspReflection": "nonsemantic.vkspreflection",
    "OpenCL.DebugInfo": "opencl.debuginfo.100",
    "OpenCL.std": "opencl.std.100",
    "SPV_AMD_gcn_shader": "spv-amd-gcn-shader",
    "SPV_AMD_shader_ballot": "spv-amd-shader-ballot",
    "SPV_AMD_shader_explicit_vertex_parameter": "spv-amd-shader-explicit-vertex-parameter",
    "SPV_AMD_shader_trinary_minmax": "spv-amd-shader-trinary-minmax",
    "TOSA": "tosa.001000.1",
}

# Names in the grammar that are prose, or that every Instruction already uses for something else.
CORE_NAMES = {
    "AliasScope 1, AliasScope 2, ...": "alias_scopes",
    "Argument 0, Argument 1, ...": "arguments",
    "Condition 0, Operand 0, +\nCondition 1, Operand 1, +\n...": "conditions",
    "Function": "callee",
    "Member 0 type, member 1 type, ...": "members",
    "Opcode": "operation",
    "Operand 1, Operand 2, ...": "arguments",
    "Operands": "arguments",
    "Parameter 0 Type, Parameter 1 Type, ...": "parameter_types",
    "Struct Type": "structure_type",
    "The name of the opaque type.": "name",
    "Type": "type_operand",
    "Variable, Parent, ...": "incoming",
}
OPCODE_NAMES = {
    ("OpTypePointer", "Type"): "pointee",
    ("OpMemberName", "Type"): "structure_type",
    ("OpSwitch", "Target"): "targets",
    ("OpUntypedPrefetchKHR", "Pointer Type"): "pointer",
}


def snake_case(text: str) -> str:
    text = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", "_", text)
    name = "_".join(re.findall(r"[a-z0-9]+", text.lower()))
    return name + "_" if keyword.iskeyword(name) else name


def member_name(kind: str, name: str) -> str:
    return kind + name if name[0].isdigit() else name + "_" if keyword.iskeyword(name) else name


def named_operands(owner: str, operands: list[Json], renames: dict[str, str]) -> list[tuple[str, str, str]]:
    """(kind, name, quantifier) of each operand but the result and its type, with distinct Python names."""
    seen: Counter[str] = Counter()
    named: list[tuple[str, str, str]] = []
    for operand in operands:
        if operand["kind"] in ("IdResultType", "IdResult"):
            assert not named, f"{owner} has its result after an operand"
            continue
        given = str(operand.get("name", operand["kind"]))
        name = OPCODE_NAMES.get((owner, given)) or renames.get(given) or snake_case(given)
        seen[name] += 1
        named.append((operand["kind"], name + f"_{seen[name]}" * (seen[name] > 1), operand.get("quantifier", "")))
    return named


def flags(core: Json, *kinds: str) -> dict[str, list[str]]:
    """The flags of some masks, by the names that they have as operands, each with the kinds of its parameters."""
    return {
        snake_case(item["enumerant"]): [parameter["kind"] for parameter in item.get("parameters", [])]
        for kind in core["operand_kinds"]
        if kind["kind"] in kinds
        for item in kind["enumerants"]
        if int(item["value"], 0) and "INTEL" not in item["enumerant"]
    }


def packed(operands: list[tuple[str, str, str]], prefixes: dict[str, str] | None = None) -> str:
    return " ".join(f"{(prefixes or {}).get(kind, kind)}:{name}:{quantifier}" for kind, name, quantifier in operands)


def needs(item: Json) -> tuple[str, str, str]:
    return item.get("version", "1.0"), " ".join(item.get("capabilities", [])), " ".join(item.get("extensions", []))


def table(name: str, annotation: str, rows: dict[Any, Any]) -> str:
    return f"\n{name}: {annotation} = {{\n" + "".join(f"    {key!r}: {row!r},\n" for key, row in rows.items()) + "}\n"


def nested_table(name: str, annotation: str, tables: dict[str, dict[Any, Any]]) -> str:
    text = f"\n{name}: {annotation} = {{\n"
    for title, rows in tables.items():
        text += (
            f"    {title!r}: {{\n" + "".join(f"        {key!r}: {row!r},\n" for key, row in rows.items()) + "    },\n"
        )
    return text + "}\n"


def spellings(item: Json, key: str) -> list[str]:
    return [item[key], *item.get("aliases", [])]


def enumerants(kind: Json, prefixes: dict[str, str] | None = None) -> dict[int, tuple[str, ...]]:
    rows: dict[int, tuple[str, ...]] = {}
    for item in kind["enumerants"]:
        parameters = packed(named_operands("", item.get("parameters", []), {}), prefixes)
        rows.setdefault(int(str(item["value"]), 0), (" ".join(spellings(item, "enumerant")), parameters, *needs(item)))
    return rows


ENUMERANTS = "dict[str, dict[int, tuple[str, str, str, str, str]]]"


def core_tables(core: Json, extended: dict[str, Json]) -> str:
    instructions = {}
    names = set(flags(core, "ImageOperands", "MemoryAccess"))
    for item in core["instructions"]:
        kinds = [operand["kind"] for operand in item.get("operands", [])]
        operands = named_operands(item["opname"], item.get("operands", []), CORE_NAMES)
        names |= {name for _, name, _ in operands}
        title = " ".join(name[2:] for name in spellings(item, "opname"))
        results = ("IdResultType" in kinds, "IdResult" in kinds)
        instructions[item["opcode"]] = (title, item["class"], *results, packed(operands), *needs(item))
    for item in extended["GLSL.std"]["instructions"]:
        names |= {name for _, name, _ in named_operands("", item["operands"], {})}
    kinds_with_values = [kind for kind in core["operand_kinds"] if "enumerants" in kind]
    masks = " ".join(kind["kind"] for kind in kinds_with_values if kind["category"] == "BitEnum")
    return (
        f"{BANNER}\nOPERAND_NAMES = {' '.join(sorted(names))!r}\nMASKS = {masks!r}\n"
        + table("INSTRUCTIONS", "dict[int, tuple[str, str, bool, bool, str, str, str, str]]", instructions)
        + nested_table("ENUMERANTS", ENUMERANTS, {kind["kind"]: enumerants(kind) for kind in kinds_with_values})
    )


def extended_tables(extended: dict[str, Json]) -> str:
    sets, kinds, masks = {}, {}, []
    for title, grammar in extended.items():
        # Several sets define kinds of one name with different values.
        prefixes = {kind["kind"]: f"{title}.{kind['kind']}" for kind in grammar.get("operand_kinds", [])}
        for kind in grammar.get("operand_kinds", []):
            kinds[prefixes[kind["kind"]]] = enumerants(kind, prefixes)
            masks += [prefixes[kind["kind"]]] * (kind["category"] == "BitEnum")
        sets[title] = {
            item["opcode"]: (
                item["opname"],
                packed(named_operands("", item.get("operands", []), {}), prefixes),
                needs(item)[1],
            )
            for item in grammar["instructions"]
        }
    return (
        f"{BANNER}\nMASKS = {' '.join(masks)!r}\n"
        + nested_table("SETS", "dict[str, dict[int, tuple[str, str, str]]]", sets)
        + nested_table("ENUMERANTS", ENUMERANTS, kinds)
    )


def enum_stub(core: Json) -> str:
    text = f"{BANNER}\nfrom enum import IntEnum, IntFlag\n\n"
    text += "def enum_class(kind: str) -> type[IntEnum] | type[IntFlag]: ...\n\nclass Op(IntEnum):\n"
    for item in core["instructions"]:
        text += "".join(f"    {name[2:]} = {item['opcode']}\n" for name in spellings(item, "opname"))
    for kind in (kind for kind in core["operand_kinds"] if "enumerants" in kind):
        text += f"\nclass {kind['kind']}({'IntFlag' if kind['category'] == 'BitEnum' else 'IntEnum'}):\n"
        for value, row in enumerants(kind).items():
            text += "".join(f"    {member_name(kind['kind'], name)} = {value}\n" for name in row[0].split())
    return text


# A Builder makes these through new_function, new_block, variable and constant.
STRUCTURAL = {"OpFunction", "OpFunctionParameter", "OpFunctionEnd", "OpLabel", "OpVariable", "OpConstant"}
ANNOTATIONS = {
    "LiteralString": "str",
    "LiteralFloat": "float",
    "LiteralContextDependentNumber": "float",
    "LiteralSpecConstantOpInteger": "enums.Op",
    "PairIdRefIdRef": "tuple[Value, Instruction]",
    "PairIdRefLiteralInteger": "tuple[Instruction, int]",
    "PairLiteralIntegerIdRef": "tuple[int, Instruction]",
}


class Parameter(NamedTuple):
    name: str
    annotation: str = ""
    default: str = ""


def methods(grammar: Json) -> dict[str, Json]:
    """By method name. OpIAdd is i_add, and OpReturn is return_."""

    def name(opname: str) -> str:
        words = (
            opname.removeprefix("Op").replace("DPd", "Dpd").replace("NDrange", "Ndrange").replace("NDRange", "Ndrange")
        )
        words = re.sub("(?<=[A-Z])To(?=[A-Z])", " To ", words)
        words = re.sub("(?<=Float)[AR][A-Z]", lambda letters: letters[0].capitalize(), words)
        return snake_case(re.sub(r"(?<=^[FISUN])(?=[A-Z][a-z])|(?<=\d)(?=[A-Z][A-Za-z]{2})", " ", words))

    return {name(item["opname"]): item for item in grammar["instructions"] if item["opname"] not in STRUCTURAL}


def method_parameters(name: str, item: Json, core: Json, is_core: bool) -> list[Parameter]:
    kinds = {kind["kind"]: kind for kind in core["operand_kinds"]}
    parameters, is_optional = [Parameter("self")], False
    for kind, title, quantifier in named_operands(
        item["opname"], item.get("operands", []), CORE_NAMES if is_core else {}
    ):
        annotation = ANNOTATIONS.get(kind, "Value" if kind.startswith("Id") else "int")
        if "enumerants" in kinds[kind]:
            has_parameters = any("parameters" in enumerant for enumerant in kinds[kind]["enumerants"])
            annotation = f"enums.{kind}" + " | tuple[Any, ...]" * has_parameters
        # The Builder has defaults for an atomic's scope and semantics, and for the member of OpArrayLength.
        is_optional |= (
            quantifier == "?"
            or kind == "ImageOperands"
            or (name.startswith("atomic") and kind == "IdScope")
            or (name, title) == ("array_length", "array_member")
        )
        if quantifier == "*":
            parameters.append(Parameter(f"*{title}", annotation + " | str" * (title == "indexes")))
        else:
            parameters.append(Parameter(title, annotation, "..." * is_optional))
    own_kinds = [operand["kind"] for operand in item.get("operands", [])]
    keywords = [
        Parameter(title, "Value | None", "None")
        for title, takes in flags(core, *{"ImageOperands"}.intersection(own_kinds)).items()
        if "IdRef" in takes
    ]
    keywords += [Parameter("type", "Type | None", "None")] * (not is_core or "IdResultType" in own_kinds)
    return parameters + [Parameter("*")] * (bool(keywords) and not parameters[-1].name.startswith("*")) + keywords


def method_tables(core: Json, glsl: Json) -> str:
    def rows(grammar: Json) -> dict[str, tuple[int, str, str]]:
        found = {}
        for name, item in methods(grammar).items():
            parameters = method_parameters(name, item, core, grammar is core)
            signature = ", ".join(each.name + "=None" * bool(each.default) for each in parameters)
            summary = f"Make an {item['opname']}." if grammar is core else f"Make GLSL.std.450's {item['opname']}."
            found[name] = item["opcode"], f"({signature})", summary
        return found

    annotation = "dict[str, tuple[int, str, str]]"
    return BANNER + table("CORE", annotation, rows(core)) + table("GLSL", annotation, rows(glsl))


def method_stub(name: str, item: Json, core: Json, is_core: bool) -> str:
    parameters = [
        title + f": {annotation}" * bool(annotation) + f" = {default}" * bool(default)
        for title, annotation, default in method_parameters(name, item, core, is_core)
    ]
    return f"    def {name}({', '.join(parameters)}) -> Instruction: ...\n"


def builder_stub(core: Json, glsl: Json) -> str:
    emit = "title: str, opcode: int, positional: tuple[Any, ...], named: dict[str, Any]"
    return (
        f"{BANNER}\nfrom collections.abc import Callable, Sequence\nfrom typing import Any, TypeAlias\n\n"
        "from spvmod import enums\nfrom spvmod.ir.instruction import Instruction, Type\n\n"
        "Value: TypeAlias = Instruction | float | Sequence[Value]\n\n"
        f"class CoreMethods:\n    def _emit_core(self, {emit}) -> Instruction: ...\n"
        + "".join(method_stub(name, item, core, True) for name, item in methods(core).items())
        + "\nclass GlslMethods:\n    def __init__(self, emit: Callable[..., Instruction]) -> None: ...\n"
        + "".join(method_stub(name, item, core, False) for name, item in methods(glsl).items())
    )


def subclass_attributes() -> list[str]:
    """What only some subclasses of Instruction have. Testing `opcode` or `is_struct` tells a type checker nothing."""
    from spvmod.grammar.generated.core import INSTRUCTIONS, OPERAND_NAMES
    from spvmod.ir.instruction import Instruction
    from spvmod.ir.nodes import shape_of

    names = {name for opcode in INSTRUCTIONS for name in dir(shape_of(opcode)[1]) if not name.startswith("_")}
    return sorted(names - {*dir(Instruction), *OPERAND_NAMES.split()})


# The grammar says only that these operands are ids. The specification says of what.
ID_CLASSES = {
    "Block": "continue_target default false_label merge_block target_label true_label",
    "Function": "callee entry_point",
    "Variable": "interface",
    "Type": "base_type column_type component_type data_type element_type function_type image_type members "
    "parameter_types pointee pointer_type return_type sampled_type structure_type type_operand",
}
OPERAND_TYPES = {
    "LiteralInteger": "int",
    "LiteralExtInstInteger": "int",
    "LiteralString": "str",
    "PairIdRefIdRef": "tuple[Instruction, Block]",
    "PairLiteralIntegerIdRef": "tuple[int, Block]",
}


def operand_forms(core: Json, glsl: Json) -> dict[str, set[tuple[str, str]]]:
    """By operand name, each (kind, quantifier) that it has.

    Where the core specification uses a name, extensions' opcodes are not asked: `width` is OpTypeInt's number, though
    a vendor's image read has an id of that name.
    """
    in_core: dict[str, set[tuple[str, str]]] = defaultdict(set)
    elsewhere: dict[str, set[tuple[str, str]]] = defaultdict(set)
    for grammar in (glsl, core):
        for item in grammar["instructions"]:
            forms = elsewhere if re.search("[A-Z]{2}$", item["opname"]) else in_core
            renames = CORE_NAMES if grammar is core else {}
            for kind, name, quantifier in named_operands(item["opname"], item.get("operands", []), renames):
                forms[name].add(("IdRef" if kind.startswith("Id") else kind, quantifier))
    return defaultdict(set, elsewhere | in_core)


def operand_declaration(name: str, forms: set[tuple[str, str]], kinds: dict[str, Json]) -> str:
    """An operand's attribute. Where opcodes disagree on its kind it is Any, since a union would call for casts."""
    id_class = next((title for title, names in ID_CLASSES.items() if name in names.split()), "Instruction")
    types = {"IdRef": id_class, **OPERAND_TYPES}
    found = {f"enums.{kind}" if "enumerants" in kinds[kind] else types.get(kind, "Any") for kind, _ in forms}
    read = written = found.pop() if len(found) == 1 else "Any"
    quantifiers = {quantifier for _, quantifier in forms}
    if quantifiers == {"*"}:
        read, written = f"tuple[{read}, ...]", f"Sequence[{read}]"
    elif read == "Any" or "*" in quantifiers:
        read = written = "Any"
    else:
        if any("parameters" in item for kind, _ in forms for item in kinds[kind].get("enumerants", [])):
            written += " | tuple[Any, ...]"
        if "?" in quantifiers:
            # Where only some opcodes may omit it, `| Any` lets a pass test for None without having to.
            read, written = read + (" | None" if quantifiers == {"?"} else " | Any"), written + " | None"
    if read == written:
        return f"    {name}: {read}\n"
    return (
        f"    @property\n    def {name}(self) -> {read}: ...\n"
        f"    @{name}.setter\n    def {name}(self, value: {written}) -> None: ...\n"
    )


def operand_stub(core: Json, glsl: Json) -> str:
    """The attributes that depend on the opcode."""
    kinds = {kind["kind"]: kind for kind in core["operand_kinds"]}
    forms = operand_forms(core, glsl)
    declared = {"grad": "tuple[Instruction, Instruction] | None"}
    for name, takes in flags(core, "ImageOperands", "MemoryAccess").items():
        if len(takes) == 1:
            forms[name].add(("IdRef" if takes[0].startswith("Id") else takes[0], "?"))
        else:
            declared.setdefault(name, "bool")
    del forms["name"]  # Instruction defines it
    forms["bits"].add(("LiteralInteger", ""))  # also Constant.bits
    return (
        f"{BANNER}\nfrom collections.abc import Sequence\nfrom typing import Any\n\nfrom spvmod import enums\n"
        "from spvmod.ir.instruction import Block, Function, Instruction, Type\n"
        "from spvmod.ir.values import Variable\nfrom spvmod.module import Module\n\n"
        "class Operands:\n    @property\n    def module(self) -> Module: ...\n"
        + "".join(operand_declaration(name, forms[name], kinds) for name in sorted(forms))
        + "".join(f"    {name}: {annotation}\n" for name, annotation in declared.items())
        + "".join(f"    @property\n    def {name}(self) -> Any: ...\n" for name in subclass_attributes())
    )


def public_stub() -> str:
    homes = sorted(runpy.run_path(str(ROOT / "spvmod" / "__init__.py"))["_HOMES"].items(), key=lambda pair: pair[::-1])
    lines = [f"from {home} import {name} as {name}\n" for name, home in homes]
    return "# Written by tools/generate.py from __init__.py. Do not edit.\n\n" + "".join(lines)


def outputs() -> dict[str, str]:
    headers = next(Path(os.environ["SPVMOD_TOOLS"]).glob("**/spirv/unified1"))
    core = json.loads((headers / "spirv.core.grammar.json").read_bytes())
    extended = {
        title: json.loads((headers / f"extinst.{file}.grammar.json").read_bytes())
        for title, file in EXTENDED_SETS.items()
    }
    return {
        "spvmod/grammar/generated/core.py": core_tables(core, extended),
        "spvmod/grammar/generated/extended.py": extended_tables(extended),
        "spvmod/grammar/generated/methods.py": method_tables(core, extended["GLSL.std"]),
        "spvmod/edit/building/opcodes.pyi": builder_stub(core, extended["GLSL.std"]),
        "spvmod/ir/operands.pyi": operand_stub(core, extended["GLSL.std"]),
        "spvmod/enums.pyi": enum_stub(core),
        "spvmod/__init__.pyi": public_stub(),
    }


def main() -> int:
    stale = []
    for name, text in outputs().items():
        path = ROOT / name
        if not path.exists() or path.read_text() != text:
            stale.append(name)
            if "--check" not in sys.argv:
                path.write_text(text)
    print("\n".join(stale))
    return 1 if stale and "--check" in sys.argv else 0


if __name__ == "__main__":
    sys.exit(main())

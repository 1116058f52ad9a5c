import re

import pytest
from support import DATA, command, disassembled, glsl, sample

import spvmod
from spvmod.passes import RemapBindings

VERTEX = """
layout(location = 0) in mat3 frame;
layout(location = 3) in dvec3 wide;
layout(location = 5, component = 0) in vec2 uv;
layout(location = 6, component = 2) in float weight;
layout(location = 7) in float list[2];
out Block { layout(location = 1) vec4 a; layout(location = 3) vec2 b[2]; } block;
layout(location = 0) out vec4 color;
void main() { color = vec4(frame[0] + vec3(wide), uv.x + weight + list[1]); block.a = color; block.b[1] = uv; }
"""


def decorated(module, kind):
    module.validate()
    found = re.findall(rf"Op(?:Member)?Decorate %(\w+(?: \d+)?) {kind} (\d+)", disassembled(module))
    return {name: int(value) for name, value in found}


def test_bindings_swap_by_name_or_number():
    module = sample("cases/twin-struct-types")
    RemapBindings({"wind": (0, 1), (0, 1): (0, 0), "loose": (4, 9)})(module)
    assert decorated(module, "Binding") == {"wind": 1, "rain": 0, "loose": 9, "tight": 3}
    assert decorated(module, "DescriptorSet") == {"wind": 0, "rain": 0, "loose": 4, "tight": 0}


def test_a_set_moves_except_for_bindings_given_their_own_place():
    module = sample("cases/twin-struct-types")
    RemapBindings({"rain": (0, 7)}, sets={0: 2})(module)
    assert decorated(module, "DescriptorSet") == {"wind": 2, "rain": 0, "loose": 2, "tight": 2}


def test_aliases_move_together():
    module = sample("slang/typed_loads")
    slot = next(item.slot for item in module.types.variables if item.slot and module.types.variables_on(item.slot)[1:])
    aliases = module.types.variables_on(slot)
    RemapBindings({aliases[0].name: (5, 77)})(module)
    assert list(decorated(module, "Binding").values()).count(77) == len(aliases)


def test_moving_one_target_of_a_decoration_group_leaves_the_others():
    module = sample("cases/decoration-groups")
    RemapBindings({"src": (1, 0)})(module)
    module.validate()
    assert {item.name: (item.set, item.binding) for item in spvmod.reflect(module).bindings} == {
        "src": (1, 0),
        "dst": (3, 2),
    }


def test_clspv_reflection_follows():
    module = sample("clspv/buffers")
    RemapBindings({(0, 0): (3, 41)})(module)
    module.validate()
    assert re.search(r"ArgumentStorageBuffer %\w+ %uint_0 %uint_3 %uint_41", disassembled(module))


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"bindings": {"wind": (0, 1)}}, spvmod.EditError, r"'wind' \(0.0\) and 'rain' \(0.1\) would clash at 0.1"),
        ({"bindings": {"snow": (0, 9)}}, spvmod.NotFoundError, r"wind \(0.0\), rain \(0.1\)"),
        ({"bindings": {"wind": (1, 0), (0, 0): (2, 0)}}, spvmod.UsageError, "both to 1.0 and to 2.0"),
        ({"bindings": {"wind": 4}}, spvmod.UsageError, r"\(set, binding\)"),
        ({"bindings": {"wind": (0, -1)}}, spvmod.UsageError, "unsigned"),
        ({"sets": {3: 1}}, spvmod.NotFoundError, r"no set 3; the module has: \[0\]"),
        ({"sets": {0: 1}, "inputs": {"uv": 1}}, spvmod.NotFoundError, "no input .* there are: none"),
        ({"entry": "other"}, spvmod.NotFoundError, "main"),
    ],
)
def test_errors_change_nothing(options, error, message):
    module = sample("cases/twin-struct-types")
    before = module.to_bytes()
    with pytest.raises(error, match=message):
        RemapBindings(**options)(module)
    assert module.to_bytes() == before


def test_locations_of_variables_and_of_block_members():
    module = glsl(VERTEX, "vert")
    RemapBindings(inputs={"weight": 5, 0: 10}, outputs={"block": 0, "color": 1})(module)
    assert decorated(module, "Location") == {
        **{"frame": 10, "wide": 3, "uv": 5, "weight": 5, "list": 7},
        **{"Block 0": 0, "Block 1": 2, "color": 1},
    }


@pytest.mark.parametrize(
    ("options", "location"),
    [
        ({"inputs": {"uv": 2}}, 2),  # the matrix's last column
        ({"inputs": {"uv": 4}}, 4),  # the second location of the dvec3
        ({"inputs": {"uv": 8}}, 8),  # the array's last element
        ({"inputs": {"frame": 6, "list": 20}}, 6),  # component 2
        ({"outputs": {"color": 4}}, 4),  # inside a member
    ],
)
def test_locations_clash(options, location):
    with pytest.raises(spvmod.EditError, match=f"would clash at location {location}"):
        RemapBindings(**options)(glsl(VERTEX, "vert"))


def test_free_components_do_not_clash():
    module = glsl(VERTEX, "vert")
    RemapBindings(inputs={"weight": 8})(module)
    assert decorated(module, "Location")["weight"] == 8


def test_a_per_vertex_array_level_takes_no_locations_and_a_patch_block_does():
    module = sample("cases/io-block-patch-component")
    RemapBindings(outputs={0: 1})(module)
    assert decorated(module, "Location") == {"uvOut": 1, "fade": 1, "cin": 0, "whole": 2}
    with pytest.raises(spvmod.EditError, match="clash at location 5"):
        RemapBindings(outputs={"uvOut": 5})(module)


def test_command_line(tmp_path):
    source, output = DATA / "cases/twin-struct-types.spv", tmp_path / "o.spv"
    result = command("rewrite", source, "-o", output, "-p", "remap-bindings:wind=1.5,0.1=1.6,sets.0=3")
    assert result.returncode == 0, result.stderr
    assert decorated(spvmod.load(output), "DescriptorSet") == {"wind": 1, "rain": 1, "loose": 3, "tight": 3}


def test_an_interface_that_lists_a_type_is_refused():
    module = glsl(VERTEX, "vert")
    entry = module.entry_point()
    entry.interface = (*entry.interface, module.types.find_variable("uv").type)
    with pytest.raises(spvmod.MalformedModuleError, match="which is no variable"):
        RemapBindings(inputs={"uv": 9})(module)

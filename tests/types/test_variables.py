import pytest
from support import glsl, sample

import spvmod
from spvmod import BuiltIn, Capability, Decoration, EditError, ExecutionModel, NotFoundError, Op, StorageClass
from spvmod.enums import MemoryModel, Scope
from spvmod.types.builtins import ARRAYS, ONLY_OUTPUTS, PER_VERTEX, SHAPES

VERSIONS = [(1, minor) for minor in range(7)]
SUBGROUP = (
    "SubgroupSize SubgroupLocalInvocationId SubgroupEqMask SubgroupGeMask SubgroupGtMask SubgroupLeMask SubgroupLtMask"
)
RAY = """LaunchIdKHR LaunchSizeKHR InstanceId InstanceCustomIndexKHR PrimitiveId IncomingRayFlagsKHR RayGeometryIndexKHR
CullMaskKHR RayTminKHR RayTmaxKHR WorldRayOriginKHR WorldRayDirectionKHR ObjectRayOriginKHR ObjectRayDirectionKHR
ObjectToWorldKHR WorldToObjectKHR"""
INPUTS = {
    "GLCompute": f"""NumWorkgroups WorkgroupId LocalInvocationId GlobalInvocationId LocalInvocationIndex NumSubgroups
        SubgroupId DeviceIndex {SUBGROUP}""",
    "Vertex": "VertexIndex InstanceIndex BaseVertex BaseInstance DrawIndex ViewIndex",
    "Fragment": """FragCoord FrontFacing HelperInvocation FullyCoveredEXT PrimitiveId Layer ViewportIndex SampleId
        SampleMask SamplePosition PointCoord ShadingRateKHR FragInvocationCountEXT FragSizeEXT BaryCoordKHR
        BaryCoordNoPerspKHR SubgroupSize""",
    "TessellationEvaluation": "TessCoord PatchVertices TessLevelOuter TessLevelInner PrimitiveId",
    "TessellationControl": "InvocationId",
    "ClosestHitKHR": f"{RAY} HitKindKHR {SUBGROUP}",
    "IntersectionKHR": "RayTmaxKHR",
}


@pytest.mark.parametrize("version", VERSIONS)
def test_variables_take_the_form_that_the_version_needs(shader, version):
    module = shader(version)
    types, u32 = module.types, module.types.get_int(32)
    block = types.create_struct({"calls": u32, "bins": types.get_array(u32, 16, stride=4)}, offsets=[0, 4], block=True)
    loose = types.create_struct({"half": types.get_float(16), "bytes": types.get_array(types.get_int(8), 3)})
    made = [
        types.create_storage_buffer(block, set=3, binding=0, name="stats"),
        types.create_storage_buffer(loose, set=3, binding=1, count=None),
        types.create_uniform_buffer(loose, set=3, binding=2, count=4),
        types.create_private_variable(u32, initializer=types.get_zero(u32), name="counter"),
        types.create_private_variable(types.get_pointer(StorageClass.PhysicalStorageBuffer, block)),
        types.create_variable(StorageClass.PushConstant, block),
    ]
    module.validate()
    assert module.version == version, "never raised silently"
    assert list(module.entry_point().interface) == (made if version >= (1, 4) else [])
    assert ("SPV_KHR_storage_buffer_storage_class" in module.extensions) == (version < (1, 3))
    assert (
        types.find_variable("stats") is types.find_variable(set=3, binding=0) is types.find_variable_by_id(made[0].id)
    )
    assert [types.size_of(item.resource_type) for item in made[:3]] == [68, 5, 64]
    assert loose.decorations == []


def test_buffer_block_is_gone_from_1_4(shader):
    def create(version):
        types = shader(version).types
        block = types.create_struct([types.get_int(32)], offsets=[0])
        block.decorate(Decoration.BufferBlock)
        return types.create_storage_buffer(block, set=0, binding=0)

    assert create((1, 3)).storage_class == StorageClass.Uniform
    with pytest.raises(EditError, match="BufferBlock"):
        create((1, 4))


def test_what_only_a_newer_version_has_is_refused(shader):
    module = shader((1, 0))
    before = module.to_bytes()
    with pytest.raises(EditError, match=r"needs SPIR-V 1\.3"):
        module.require_capability(Capability.GroupNonUniformVote)
    assert module.to_bytes() == before


def test_a_taken_binding_is_refused_and_leaves_nothing_behind(module, types):
    struct = types.create_struct([types.get_int(32)])
    types.create_storage_buffer(struct, set=0, binding=1, name="first")
    before = module.to_bytes()
    with pytest.raises(EditError, match="taken by 'first'"):
        types.create_uniform_buffer(struct, set=0, binding=1)
    assert module.to_bytes() == before


def test_a_variable_without_a_name_answers_to_its_blocks(types):
    u32 = types.get_int(32)
    first, second = (types.create_struct([u32], offsets=[0], block=True, name=name) for name in ("First", "Second"))
    variable = types.create_storage_buffer(first, set=0, binding=0, count=2)
    assert (types.find_variable("First"), types.find_variable("Second")) == (variable, None)
    variable.data_type.element_type = second
    assert (types.find_variable("First"), types.find_variable("Second")) == (None, variable)
    variable.name = "own"
    assert (types.find_variable("own"), types.find_variable("Second")) == (variable, None)


def test_aliases_are_all_found():
    types = sample("slang/typed_loads").types
    aliases = max((types.variables_on(item.slot) for item in types.variables if item.slot), key=len)
    assert len(aliases) > 1
    assert types.variables_on(aliases[0].name) == aliases
    with pytest.raises(NotFoundError, match=f"no binding at 9.9; the module has: .*{aliases[0].name}"):
        types.variables_on((9, 9))


@pytest.mark.parametrize("version", [(1, 0), (1, 5)])
def test_an_entry_point_has_one_push_constant_block(version):
    source = "layout(push_constant) uniform P { uint n; } p; shared uint s; void f() { s = p.n; } void main() { f(); }"
    module = glsl(source, version=version)
    types, block = module.types, module.types.find_variable("p")
    assert types.find_push_constant(module.entry_point()) is types.find_push_constant() is block
    with pytest.raises(EditError, match="one push-constant block"):
        types.create_variable(StorageClass.PushConstant, block.data_type)
    idle = module.insert(Op.Function, 0, types.get_function(types.get_void()), type=types.get_void())
    assert types.find_push_constant(module.add_entry_point(ExecutionModel.Vertex, idle, "idle")) is None


def test_an_existing_built_in_is_reused_signed_or_not():
    module = glsl("void main() { gl_Position = vec4(gl_VertexIndex); }", "vert")
    types, before = module.types, module.to_bytes()
    index = types.get_builtin(BuiltIn.VertexIndex)
    assert (index.data_type.is_signed, types.get_builtin_pointer(BuiltIn.VertexIndex)) == (True, index.type)
    assert types.find_builtin(BuiltIn.Position, output=True).data_type.name == "gl_PerVertex"
    assert types.find_builtin(BuiltIn.Position) is None
    assert module.to_bytes() == before


def test_every_known_built_in_is_tried():
    tested = {name for names in INPUTS.values() for name in names.split()}
    assert tested == {*SHAPES, *ARRAYS} - {*ONLY_OUTPUTS, *PER_VERTEX}


@pytest.mark.parametrize("stage", INPUTS)
@pytest.mark.parametrize("version", [(1, 0), (1, 6)])
def test_a_new_built_in_is_valid_in_its_stage(shader, stage, version):
    for name in INPUTS[stage].split():
        module = shader(max(version, (1, 4)) if "KHR" in stage else version, ExecutionModel[stage])
        if name in ("NumSubgroups", "SubgroupId") and version < (1, 3):
            with pytest.raises(EditError, match=r"needs SPIR-V 1\.3"):
                module.types.get_builtin(BuiltIn[name])
            continue
        variable = module.types.get_builtin(BuiltIn[name])
        assert not module.has_capability(Capability.MeshShadingEXT)
        module.insert(Op.Load, variable, type=variable.data_type, before=module.instructions(Op.Return)[0])
        assert module.entry_point().interface == (variable,)
        assert module.types.get_builtin(BuiltIn[name]) is variable
        assert variable.has_decoration(Decoration.Volatile) == (
            stage == "IntersectionKHR" or (stage == "ClosestHitKHR" and name in SUBGROUP.split())
        )
        module.validate()


def test_a_built_in_belongs_to_one_entry_point():
    module = sample("cases/mixed-stage-shared-function")
    with pytest.raises(NotFoundError, match="several entry points"):
        module.types.get_builtin(BuiltIn.SampleId)
    fragment = module.entry_point(model=ExecutionModel.Fragment)
    variable = module.types.get_builtin(BuiltIn.SampleId, fragment)
    assert [entry for entry in module.entry_points if variable in entry.interface] == [fragment]
    module.validate()


def test_queue_family_scope_and_the_vulkan_memory_model(shader):
    module = shader((1, 3), ExecutionModel.GLCompute)
    module.memory_model.memory_model = MemoryModel.Vulkan
    assert module.has_capability(Capability.VulkanMemoryModel)
    assert "SPV_KHR_vulkan_memory_model" in module.extensions
    u32 = module.types.get_int(32)
    counter = module.types.create_variable(StorageClass.Workgroup, u32)
    scope, relaxed = (module.types.get_constant(u32, value) for value in (Scope.QueueFamily, 0))
    module.insert(Op.AtomicIIncrement, counter, scope, relaxed, type=u32, before=module.instructions(Op.Return)[0])
    module.validate()


def test_an_untyped_variable_carries_its_data_type(types, module):
    block = types.create_struct([types.get_int(32)], offsets=[0], block=True, name="Data")
    where = StorageClass.StorageBuffer
    variable = module.insert(Op.UntypedVariableKHR, where, block, type=types.get_untyped_pointer(where))
    assert isinstance(variable, spvmod.Variable)
    assert (variable.data_type, types.find_variable("Data")) == (block, variable)

import pytest

import spvmod
from spvmod import ExecutionMode, ExecutionModel, Op


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """The README's command runs the first case of each test, and CI the rest. Most cases start a compiler."""
    seen = set()
    for item in items:
        if (name := item.nodeid.partition("[")[0]) in seen:
            item.add_marker(pytest.mark.slow)
        seen.add(name)


def _shader(version=(1, 3), model=ExecutionModel.GLCompute):
    module = spvmod.Module(version)
    void = module.types.get_void()
    function = module.insert(Op.Function, 0, module.types.get_function(void), type=void)
    module.insert(Op.Return, into=module.insert(Op.Label, into=function))
    entry = module.add_entry_point(model, function, "main")
    if model == ExecutionModel.GLCompute:
        module.set_execution_mode(entry, ExecutionMode.LocalSize, 1, 1, 1)
    elif model == ExecutionModel.Fragment:
        module.set_execution_mode(entry, ExecutionMode.OriginUpperLeft)
    return module


@pytest.fixture
def shader():
    """Builds a valid module from nothing, whose entry point only returns."""
    return _shader


@pytest.fixture
def module():
    return _shader()


@pytest.fixture
def types(module):
    return module.types


@pytest.fixture
def written():
    """Assembles a compute shader around the given sections. %void, %bool, %uint, %int and %float are declared."""

    def assemble(declarations="", *, preamble="", annotations="", body="", version=(1, 3)):
        return spvmod.assemble(
            f"""OpCapability Shader
            {preamble}
            OpMemoryModel Logical GLSL450
            OpEntryPoint GLCompute %main "main"
            OpExecutionMode %main LocalSize 1 1 1
            {annotations}
            %void = OpTypeVoid
            %bool = OpTypeBool
            %uint = OpTypeInt 32 0
            %int = OpTypeInt 32 1
            %float = OpTypeFloat 32
            %signature = OpTypeFunction %void
            {declarations}
            %main = OpFunction %void None %signature
            %entry = OpLabel
            {body}
            OpReturn
            OpFunctionEnd
            """,
            version=version,
        )

    return assemble

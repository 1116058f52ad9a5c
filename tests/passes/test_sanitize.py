"""Sanitize as a whole: its checks stand or fall each by itself, and cope with any depth."""

import pytest
from instrument.kit import assembly, faults, kernel, storage, u32

from spvmod import Builder, Op, passes


def _raising(self, module):
    raise RuntimeError("no luck")


def _spoiling(self, module):
    store = module.instructions(Op.Store)[-1]
    store.object = Builder.after(store).i_add(store.object, 1)  # it is used before it is defined


@pytest.mark.parametrize("failing", [_raising, _spoiling])
def test_a_check_that_fails_leaves_the_others_and_makes_the_run_incomplete(spvmod_device, monkeypatch, failing):
    monkeypatch.setattr(passes.CheckRaces, "__call__", failing)
    module = kernel("a[i + 1] = i; // write", storage(a="uint"), 2)
    result = spvmod_device.dispatch(module, passes=[passes.Sanitize()], buffers={"a": u32(2)})
    assert faults(result) == [("write", "buffer-bounds", 1)]
    assert any("CheckRaces was not applied" in text for text in result.report.warnings)


def test_a_shared_struct_that_is_nested_as_deep_as_spirv_allows_is_checked(spvmod_device):
    depth = 250
    structs = "".join(f"%S{at + 1} = OpTypeStruct %S{at}\n" for at in range(depth))
    declarations = f"""%S0 = OpTypeStruct %uint %uint
        {structs}
        %pS = OpTypePointer Workgroup %S{depth}
        %pShared = OpTypePointer Workgroup %uint
        %deep = OpVariable %pS Workgroup"""
    body = f"""%first = OpAccessChain %pShared %deep {"%c0 " * depth} %c0
        OpStore %first %i
        %whole = OpLoad %S{depth} %deep
        %second = OpCompositeExtract %uint %whole {"0 " * depth} 1
        %pa = OpAccessChain %pWord %a %c0 %i
        OpStore %pa %second
        OpStore %deep %whole"""
    module = assembly(body, declarations, size=2)
    result = spvmod_device.dispatch(module, passes=[passes.Sanitize()], buffers={"a": u32(2)})
    assert {str(item.kind) for item in result.findings} == {"shared-race", "uninitialized-read"}
    assert not result.report.warnings

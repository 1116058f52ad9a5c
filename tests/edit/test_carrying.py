"""Words that travel beside a pointer."""

from instrument.kit import after, assembly, run, u32

from spvmod import Builder, Op, trace_pointer
from spvmod.edit.carrying import Carrier, sources_of


def store_the_index(module):
    """Make every store write the last index that its pointer was made with."""

    def index_of(builder, pointer):
        path = trace_pointer(pointer)
        return carrier.beside(path.root) if sources_of(path.root) else [path.steps[-1].value]

    carrier = Carrier(1, index_of)
    for store in module.instructions(Op.Store):
        (store.object,) = index_of(Builder.before(store), store.pointer)


def test_a_word_follows_its_pointer_through_selects_phis_calls_and_returns():
    body = """
        %p1 = OpAccessChain %pWord %a %c0 %c1
        %p2 = OpAccessChain %pWord %a %c0 %c2
        %p5 = OpAccessChain %pWord %a %c0 %c5
        %first = OpIEqual %bool %i %c0
        %chosen = OpSelect %pWord %first %p1 %p2
        OpBranch %loop
        %loop = OpLabel
        %p = OpPhi %pWord %chosen %entry %p5 %loop
        %turn = OpPhi %uint %c0 %entry %c1 %loop
        %back = OpFunctionCall %pWord %same %p
        OpStore %back %c9
        %again = OpIEqual %bool %turn %c0
        OpLoopMerge %done %loop None
        OpBranchConditional %again %loop %done
        %done = OpLabel
    """
    same = """
        %same = OpFunction %pWord None %fnSame
        %given = OpFunctionParameter %pWord
        %start = OpLabel
        OpReturnValue %given
        OpFunctionEnd
    """
    head = "OpCapability VariablePointersStorageBuffer"
    module = assembly(body, "%fnSame = OpTypeFunction %pWord %pWord", same, head, size=2)
    assert after(run(module, store_the_index, a=u32(6)), "a") == [0, 1, 2, 0, 0, 5]

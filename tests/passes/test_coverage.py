"""Coverage, as counts, annotated source and LCOV."""

import pytest
import support
from instrument.kit import after, kernel, optimized, run, storage, u32

from spvmod import passes

DECLARATIONS = (
    storage(a="uint")
    + """
uint twice(uint v) {
    return 2 * v;  // 12
}
"""
)
BODY = """
    uint sum = 0;  // 8
    for (uint k = 0; k < 3; k++) {  // 32
        if (i < 4)  // 24
            sum += twice(k);  // 12
    }
    switch (i % 4) {  // 8
    case 0:
        sum += 1;  // 2
    case 1:
        sum += 10;  // 4
        break;
    }
    if (i > 100) {  // 8
        uint never = 5;  // 0
        sum = never;  // 0
    }
    if (i == 7) return;  // 8
    a[i] = sum;  // 7
"""


def counts_by_tag(result):
    """(what the line's comment says, what was counted)."""
    ((file, counts),) = result.line_counts.items()
    tags = {int(line): text.partition("// ")[2] for line, text in result.report.sources[file].items()}
    return [(int(tag), counts.get(line)) for line, tag in tags.items() if tag.isdigit()]


@pytest.mark.parametrize("flag", ["-g", "-gVS"])
def test_each_line_counts_its_most_executed_block(flag):
    result = run(kernel(BODY, DECLARATIONS, size=4, flags=(flag,)), passes.Coverage(), groups=2, a=u32(8))
    pairs = counts_by_tag(result)
    assert len(pairs) == 13
    assert [counted for _, counted in pairs] == [wanted for wanted, _ in pairs]
    assert after(result, "a") == [17, 16, 6, 6, 11, 10, 0, 0]


def test_blocks_are_counted_without_line_information():
    module = optimized(kernel("if (i < 3) a[i] = 1;", storage(a="uint"), size=8, flags=()))
    result = run(module, passes.Coverage(), a=u32(8))
    assert (result.line_counts, [block.count for block in result.report.blocks]) == ({}, [8, 3, 8])
    assert [block.word_offset for block in result.report.blocks] == [
        item.word_offset for item in module.function("main").blocks
    ]


def test_annotated_source_and_lcov(tmp_path):
    kernel(BODY, DECLARATIONS, size=8).save(tmp_path / "in.spv")
    done = support.command(
        "run", tmp_path / "in.spv", "-p", "coverage", "-b", "a=zeros:8", "--lcov", tmp_path / "out.info"
    )
    assert done.returncode == 0, done.stderr
    rows = {
        text.strip(): margin.split() for margin, _, text in (row.partition(" | ") for row in done.stdout.splitlines())
    }
    assert rows["sum = never;  // 0"][0] == "#####"
    assert rows["for (uint k = 0; k < 3; k++) {  // 32"][:2] == ["32", "hot"]
    count, line = rows["a[i] = sum;  // 7"]
    records = (tmp_path / "out.info").read_text().splitlines()
    counts = [int(record.split(",")[1]) for record in records if record.startswith("DA:")]
    assert (count, records[0], records[1][:3], records[1][-11:]) == ("7", "TN:", "SF:", "shader.comp")
    assert f"DA:{line},7" in records
    assert records[-3:] == [f"LF:{len(counts)}", f"LH:{len(counts) - counts.count(0)}", "end_of_record"]


def test_included_files_are_counted_apart():
    head = '#extension GL_GOOGLE_cpp_style_line_directive : require\n#line 40 "lib.glsl"\n'
    module = kernel(
        "if (i < 2) a[i] = one();", head + 'uint one() { return 1; }\n#line 7 "top.comp"\n' + storage(a="uint"), size=4
    )
    result = run(module, passes.Coverage(), a=u32(4))
    assert result.line_counts["lib.glsl"] == {40: 2}
    assert set(result.line_counts["top.comp"].values()) == {4}

"""Drawing reflection's tables for a terminal."""

import io
from collections.abc import Iterable, Iterator
from typing import Literal

from rich import table as rich_table
from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.text import Text

from spvmod.display import NUMBER_COLUMNS, Heading, Line, Part, Row, Table, table
from spvmod.reflection import LayoutBinding, PipelineLayout, PushConstantRange
from spvmod.reflection.model.vocabulary import joined
from spvmod.text import plain


def pipeline_parts(layout: PipelineLayout) -> Iterator[Part]:
    def stages(item: LayoutBinding | PushConstantRange) -> tuple[str, str]:
        return joined(*item.stages), f"{item.stage_flags:#x}"

    bindings, ranges = layout.bindings, layout.push_constant_ranges
    yield Heading("Descriptor bindings" if bindings else "No descriptor bindings")
    rows = []
    for item in bindings:
        count = "unbounded" if item.count is None else item.count
        rows.append(Row((item.set, item.binding, item.type or "?", count, *stages(item), joined(*item.names))))
    yield from table("set binding type count stages flags names", rows)
    yield Heading("Push-constant ranges" if ranges else "No push constants")
    yield from table("offset size stages flags", [Row((item.offset, item.size, *stages(item))) for item in ranges])


def rendered(parts: Iterable[Part], width: int | None) -> str:
    """For a terminal of that width. Without one, no line is wrapped and nothing is coloured."""
    output = io.StringIO()
    console = Console(
        file=output,
        width=width or 4096,
        height=25,
        force_terminal=bool(width),
        markup=False,
        emoji=False,
        highlight=False,
    )
    for part in _drawn(parts):
        console.print(part)
    return "\n".join(line.rstrip(" ") for line in output.getvalue().strip("\n").split("\n"))


def _drawn(parts: Iterable[Part]) -> Iterator[RenderableType]:
    for part in parts:
        if isinstance(part, Heading):
            yield Text.assemble("\n", (plain(part.title), "bold"), plain(f"  {part.detail}") if part.detail else "")
        elif isinstance(part, Line):
            yield _indented(Text.assemble(*((plain(span.text), span.style) for span in part.spans)), part.indent)
        else:
            yield _indented(_table(part), 2)


def _indented(part: RenderableType, by: int) -> RenderableType:
    return Padding(part, (0, 0, 0, by), expand=False)


def _table(part: Table) -> RenderableType:
    drawn = rich_table.Table(box=None, pad_edge=False, header_style="dim underline")
    for at, header in enumerate(part.headers):
        justify: Literal["left", "right"] = "right" if header in NUMBER_COLUMNS else "left"
        # Where the terminal is narrow, the last column gives way first.
        is_short = at < len(part.headers) - 1 and all(len(str(row.cells[at])) <= 20 for row in part.rows)
        drawn.add_column(header, justify=justify, overflow="fold", no_wrap=is_short)
    for row in part.rows:
        drawn.add_row(*(Text(plain(str(cell))) for cell in row.cells), style=row.style)
    return drawn

"""Run a compute shader, or draw with a fragment shader, on a Vulkan device.

It shows the buffers, the images and what the passes found. If they found an
error, or the run was incomplete, the status is 1.
"""

import argparse
import re
import shlex
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import redirect_stdout
from typing import TYPE_CHECKING, Any

from spvmod import runtime
from spvmod.cli.batch import Source
from spvmod.cli.commands.validate import add_validation_options, validation_options
from spvmod.cli.options.pass_specs import add_pass_option, resolve
from spvmod.cli.options.run_options import add_device_options, add_output_options
from spvmod.cli.options.source_options import add_source_options, source_options
from spvmod.errors import MalformedModuleError, UsageError, ValidationError
from spvmod.reflection import Binding, Member
from spvmod.runtime.inputs.missing import MissingInputError
from spvmod.text import plain
from spvmod.toolchain.sources import is_module_name

if TYPE_CHECKING:
    from spvmod.runtime.execute.shaders import LoadedShader

_VALUES = """values:
  data.npy  data.bin    an array that numpy.save wrote, or raw bytes
  2.5  0xff  nan  true  a number
  1,2,3  [[1,0],[0,1]]  a list: a vector, matrix or array, or the buffers
                        of an array of descriptors
  {n=4,v=iota:4}        the members of a block or struct (quote it in a shell)
  zeros:N  ones:N  iota:N  random:N  fill:X:N
                        N elements of the shader's own type; leave out :N
                        where the length is fixed

images:
  photo.png  data.npy   a picture, or an array of (height, width[, channels])
  zeros:640x480         a pattern, with a width, a height, any depth or layers
  {levels=[a.png,b.png],format=R8G8B8A8_SRGB,filter=linear,address=repeat}
                        mip levels, a format or a sampler; or, without levels,
                        a sampler by itself

examples:
  spvmod run blur.comp -p check-bounds -b image=image.npy \\
      -b blurred=zeros:4096 --push radius=3 --groups 64
  spvmod run tint.frag --size 640x480 -i scene=photo.png -o out
"""
_USUAL_SIZE = "256x256"
_FOR_DRAWING = "size", "vertices", "indices", "instances", "topology", "depth", "blend", "layers", "views"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog, parser.formatter_class = _VALUES, argparse.RawDescriptionHelpFormatter
    parser.add_argument("shader", metavar="SHADER", help="a binary, assembly or source file, or -")
    parser.add_argument("others", nargs="*", default=[], metavar="SHADER", help="the other stages of a draw")
    add_pass_option(parser)
    inputs = parser.add_argument_group("inputs")
    for flags, text in (
        (("-b", "--buffer"), "a buffer, by name or as SET.BINDING"),
        (("-i", "--image"), "an image, texel buffer or sampler, by name or as SET.BINDING"),
        (("--push",), "a push constant; an array given for a pointer is uploaded"),
        (("--spec",), "a specialization constant, by name or id"),
    ):
        inputs.add_argument(*flags, action="append", default=[], metavar="NAME=VALUE", help=text)
    inputs.add_argument(
        "--undefined",
        action="append",
        default=[],
        metavar="NAME",
        help="a buffer or image that counts as not yet written",
    )
    running = add_device_options(parser)
    running.add_argument("--groups", metavar="X[,Y[,Z]]", help="how many workgroups (default: 1)")
    running.add_argument("--entry", metavar="NAME", help="the entry point; for a draw, names with commas between")
    running.add_argument("--capture", metavar="FOLDER", help="save the dispatch there, for `spvmod replay`")
    drawing = parser.add_argument_group("drawing")
    drawing.add_argument("--size", metavar="WxH", help=f"of the picture (default: {_USUAL_SIZE})")
    drawing.add_argument(
        "--vertices", action="append", metavar="N|NAME=VALUE", help="how many (default: 3), or the data of an input"
    )
    drawing.add_argument("--indices", metavar="VALUE", help="which vertices to draw, in order")
    drawing.add_argument("--instances", type=int, metavar="N", help="how many (default: 1)")
    drawing.add_argument("--topology", metavar="NAME", help="such as point_list (default: triangle_list)")
    drawing.add_argument("--depth", action="store_true", default=None, help="test and keep each pixel's depth")
    drawing.add_argument("--blend", metavar="NAME", help="add, alpha, premultiplied, multiply, min or max")
    drawing.add_argument("--layers", type=int, metavar="N", help="of each attachment; the shaders choose among them")
    drawing.add_argument("--views", type=int, metavar="N", help="draw into this many layers with multiview")
    add_output_options(parser)
    add_validation_options(parser)
    add_source_options(parser)


def _buffer_key(name: str) -> Any:
    slot = re.fullmatch(r"\(?(\d{1,10})\s*[.,:]\s*(\d{1,10})\)?", name)
    return (int(slot[1]), int(slot[2])) if slot else name


def _number_or_name(name: str) -> Any:
    return int(name) if re.fullmatch("[0-9]{1,10}", name) else name


def _assignments(flag: str, texts: list[str], key_of: Callable[[str], Any]) -> dict[Any, Any]:
    from spvmod.cli.options.run_values import parse_image, parse_value

    values = {}
    for text in texts:
        name, equals, value = map(str.strip, text.partition("="))
        if not (name and equals):
            raise UsageError(f"{flag} takes NAME=VALUE, not {text!r}")
        if key_of(name) in values:
            raise UsageError(f"{flag} {name} is given twice")
        try:
            values[key_of(name)] = parse_image(value) if flag == "--image" else parse_value(value)
        except UsageError as error:
            raise UsageError(f"{flag} {name}: {error}") from None
    return values


def _groups(text: str) -> list[int]:
    if not re.fullmatch(r"[0-9]{1,20}(\s*[,x]\s*[0-9]{1,20}){0,2}", text.strip()):
        raise UsageError(f"--groups takes one to three whole numbers, as in 64 or 8,8, not {text!r}")
    return [int(count) for count in re.findall("[0-9]+", text)]


def _size(text: str) -> list[int]:
    if not re.fullmatch(r"[0-9]{1,20}\s*[,x]\s*[0-9]{1,20}", text.strip()):
        raise UsageError(f"--size takes a width and a height, as in 640x480, not {text!r}")
    return [int(length) for length in re.findall("[0-9]+", text)]


def _example_value(binding: Binding, size: str) -> str:
    if image := binding.image:
        flat = {"buffer": "256", "1d": "256", "3d": "16x16x16", "cube": "64x64x6"}.get(image.dim, size)
        return f"zeros:{flat}" + "x2" * (image.arrayed and image.dim != "cube")
    if binding.type == "acceleration_structure":
        return "[[0,0,1],[1,0,1],[0,1,1]]"
    return "zeros" if binding.runtime_stride is None else "zeros:256"


def _example(bindings: Sequence[Binding], push: Mapping[str, Member], size: str) -> str:
    options = []
    for item in bindings:
        value, flag = _example_value(item, size), "-i" if item.image else "-b"
        name = item.name if item.name and "=" not in item.name else f"{item.set}.{item.binding}"
        options += [flag, f"{name}={value}" if item.count else f"{name}=[{value}]"]
    for name, member in push.items():
        is_number = not (member.dims or member.components or member.columns or member.members)
        value = "zeros" if not is_number else "zeros:256" if member.pointer_to else "0"
        options += ["--push", f"{name}={value}"]
    return plain(shlex.join(options))


def _drawing_options(arguments: argparse.Namespace) -> dict[str, Any]:
    from spvmod.cli.options.run_values import parse_value

    texts = arguments.vertices or []
    is_count = len(texts) == 1 and re.fullmatch("[0-9]{1,10}", texts[0])
    return {
        "size": _size(arguments.size or _USUAL_SIZE),
        "vertices": int(texts[0]) if is_count else _assignments("--vertices", texts, _number_or_name) or None,
        "indices": arguments.indices and parse_value(arguments.indices),
        "instances": 1 if arguments.instances is None else arguments.instances,
        **{name: getattr(arguments, name) for name in ("topology", "blend", "layers", "views")},
        "depth": bool(arguments.depth),
    }


def _load(arguments: argparse.Namespace, must_draw: bool) -> "list[LoadedShader]":
    from spvmod.runtime.execute.shaders import LoadedShader, manifest_beside

    paths, options = [arguments.shader, *arguments.others], source_options(arguments)
    if must_draw and len(paths) == 1:
        options = options._replace(stage=options.stage or "fragment")
    if len(paths) > 1 or "," in (arguments.entry or ""):  # the names are then among those that the compiler finds
        options = options._replace(entry_point=None)
    shaders = []
    for path in paths:
        own = options._replace(defines=None) if len(paths) > 1 and is_module_name(path) else options
        try:
            module = Source(path, path, own).load()
        except MalformedModuleError as error:
            error.args = (f"{path}: {error}",)
            raise
        shaders.append(LoadedShader(module, None if path == "-" else manifest_beside(path, module)))
    return shaders


def _start(arguments: argparse.Namespace, images: dict[Any, Any]) -> "runtime.Result":
    from spvmod.cli.options.run_stages import choose_stages

    options: dict[str, Any] = {
        "passes": [resolve(spec) for spec in arguments.passes],
        "buffers": _assignments("--buffer", arguments.buffer, _buffer_key),
        "images": images,
        "undefined": list(map(_buffer_key, arguments.undefined)),
        "push": _assignments("--push", arguments.push, str),
        "spec": _assignments("--spec", arguments.spec, _number_or_name),
        "validate": False if arguments.no_validate else validation_options(arguments),
        **{name: getattr(arguments, name) for name in ("repeat", "device", "timeout", "subgroup_size")},
        **({} if arguments.groups is None else {"groups": _groups(arguments.groups)}),
    }
    must_draw = any(getattr(arguments, name) is not None for name in _FOR_DRAWING)
    shaders = _load(arguments, must_draw)
    is_one_name = any(entry.name == arguments.entry for shader in shaders for entry in shader.module.entry_points)
    names = [] if arguments.entry is None else [arguments.entry] if is_one_name else arguments.entry.split(",")
    stages = choose_stages(shaders, names, must_draw=must_draw)
    if compute := stages.get("compute"):
        return runtime.dispatch(compute.shader, entry=compute.entry, capture=arguments.capture, **options)
    if arguments.capture:
        raise UsageError("a draw cannot be captured yet")
    options |= {stage: choice.shader for stage, choice in stages.items()} | _drawing_options(arguments)
    return runtime.draw(options.pop("fragment"), entry={stage: item.entry for stage, item in stages.items()}, **options)


def run(arguments: argparse.Namespace) -> int:
    runtime.dispatch  # noqa: B018 - before anything imports NumPy, so that the error names the extra
    from spvmod.cli.output import run_output

    images = _assignments("--image", arguments.image, _buffer_key)
    try:
        with redirect_stdout(sys.stderr if arguments.json else sys.stdout):  # a pass may print
            result = _start(arguments, images)
    except MissingInputError as error:
        example = _example(error.bindings, error.push, arguments.size or _USUAL_SIZE)
        raise UsageError(f"{error}\nFor instance, add: {example}") from None
    except ValidationError as error:
        if error.input_invalid:
            error.args = (f"{error}\nTo run it all the same, add --no-validate.",)
        raise
    return run_output.show(result, arguments, arguments.shader, images)

"""The options of every command that takes a shader's source."""

import argparse
from contextlib import suppress

from spvmod.toolchain.sources import LANGUAGES, SourceOptions


def add_source_options(parser: argparse.ArgumentParser) -> None:
    """Call this last. Where the command has its own --stage, --entry or --target-env, that serves for sources too."""
    group = parser.add_argument_group("GLSL, HLSL and Slang sources")
    group.add_argument("-D", dest="defines", action="append", default=[], metavar="NAME[=VALUE]", help="define a macro")
    group.add_argument(
        "-I", dest="include_dirs", action="append", default=[], metavar="FOLDER", help="look there for included files"
    )
    for flag, metavar, text in (
        ("--stage", "STAGE", "such as fragment, for a source that does not say"),
        ("--entry", "NAME", "the function to compile, in HLSL and Slang"),
        ("--target-env", "ENV", "what to compile for (default: vulkan1.2)"),
    ):
        with suppress(argparse.ArgumentError):
            group.add_argument(flag, metavar=metavar, help=text)
    group.add_argument("--language", choices=LANGUAGES, help="in place of what the suffix or the text suggests")
    group.add_argument("--compiler", choices=("glslang", "dxc", "slang"), help="for HLSL (default: dxc if it is found)")
    group.add_argument(
        "--compiler-flag",
        action="append",
        default=[],
        metavar="FLAG",
        help="for the compiler, as in --compiler-flag=-gVS",
    )


def source_options(arguments: argparse.Namespace) -> SourceOptions:
    macros = (text.partition("=") for text in arguments.defines)
    return SourceOptions(
        defines={name: value if equals else None for name, equals, value in macros},
        include_dirs=arguments.include_dirs,
        stage=arguments.stage,
        entry_point=arguments.entry,
        language=arguments.language,
        target_env=arguments.target_env,
        compiler=arguments.compiler,
        compiler_flags=arguments.compiler_flag,
    )

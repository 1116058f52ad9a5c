"""Install spirv-tools, glslang and the lavapipe Vulkan driver from conda-forge, in your cache."""

import argparse

from spvmod.cli.console import say
from spvmod.toolchain.install import DRIVER, TOOLS, install
from spvmod.toolchain.programs import cache_prefix


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--no-driver", action="store_true", help="leave out lavapipe, which only `spvmod run` needs")


def run(arguments: argparse.Namespace) -> int:
    packages = TOOLS if arguments.no_driver else TOOLS + DRIVER
    install(cache_prefix(), packages)
    say(f"installed {', '.join(packages)} in {cache_prefix()}")
    return 0

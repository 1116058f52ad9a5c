"""Install spirv-tools, glslang and the lavapipe Vulkan driver from conda-forge, in your cache.

On Linux without a C compiler, it also installs gcc, which `spvmod exec` needs.
"""

import argparse

from spvmod.cli.output.console import say
from spvmod.toolchain.install import C_COMPILER, DRIVER, TOOLS, install
from spvmod.toolchain.programs import cache_prefix


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--no-driver", action="store_true", help="leave out lavapipe, the software Vulkan driver")


def run(arguments: argparse.Namespace) -> int:
    packages = TOOLS + C_COMPILER + (() if arguments.no_driver else DRIVER)
    install(cache_prefix(), packages)
    say(f"installed {', '.join(packages)} in {cache_prefix()}")
    return 0

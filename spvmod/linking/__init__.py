"""Bringing a function written in GLSL, or compiled to SPIR-V, into a module."""

from spvmod.linking.linker import link

__all__ = ["link"]

INNER_API = (
    "linker",  # Linking with given blocks, and without a trial run
    "sources",  # Reading what a caller gives as the source of a function
)

cmake_minimum_required(VERSION 3.21)
project(blur C)
include(spvmod.cmake)

add_executable(blur main.c)
spvmod_add_shader(blur shaders/blur.comp PASSES exact.py:forbid_contraction spirv-opt:-O OPTIONS -DWIDTH=64)

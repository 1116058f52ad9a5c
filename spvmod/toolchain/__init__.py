"""Finding, installing and calling spirv-val, spirv-as and glslang."""

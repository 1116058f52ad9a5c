# spvmod_add_shader(<target> <source> [PASSES <pass>...] [OPTIONS <option>...])
#
# Builds shaders/<name>.spv and its header shaders/<name>.h in the build folder, before <target>, which can include the
# header. OPTIONS go to `spvmod rewrite`, as in OPTIONS -DTILE=16. A relative path in them starts at CMakeLists.txt.

find_program(SPVMOD spvmod REQUIRED)

function(spvmod_add_shader target source)
  cmake_parse_arguments(PARSE_ARGV 2 given "" "" "PASSES;OPTIONS")
  list(TRANSFORM given_PASSES PREPEND "--pass=")
  cmake_path(GET source FILENAME name)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/shaders")
  set(stem "${folder}/${name}")

  # An unchanged output keeps its time stamp, so that nothing after it is rebuilt. The stamp tells Make that the step ran.
  add_custom_command(
    OUTPUT "${stem}.stamp"
    BYPRODUCTS "${stem}.spv" "${stem}.h"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
    COMMAND "${SPVMOD}" rewrite "${source}" -o "${stem}.spv" ${given_PASSES} ${given_OPTIONS}
            --depfile "${stem}.d" --depfile-target "${stem}.stamp"
    COMMAND "${SPVMOD}" reflect "${stem}.spv" --header -o "${stem}.h"
    COMMAND "${CMAKE_COMMAND}" -E touch "${stem}.stamp"
    DEPFILE "${stem}.d"
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    COMMENT "Building the shader ${name}"
    VERBATIM)
  target_sources(${target} PRIVATE "${stem}.stamp")
  target_include_directories(${target} PRIVATE "${folder}")
endfunction()

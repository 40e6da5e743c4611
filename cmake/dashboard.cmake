# Bundles ui/ and has assets.cpp compile it in. Included by src/http.

find_program(LUMEN_NODE node REQUIRED)
set(ui "${PROJECT_SOURCE_DIR}/ui")
if(NOT EXISTS "${ui}/node_modules")
  find_program(LUMEN_NPM NAMES npm.cmd npm REQUIRED)
  execute_process(COMMAND "${LUMEN_NPM}" ci --silent --ignore-scripts WORKING_DIRECTORY "${ui}"
                  COMMAND_ERROR_IS_FATAL ANY)
endif()

file(GLOB_RECURSE ui_sources CONFIGURE_DEPENDS "${ui}/src/*")
set(assets "${CMAKE_CURRENT_BINARY_DIR}/embedded/assets.inc")
file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/embedded")
add_custom_command(OUTPUT "${assets}" COMMAND "${LUMEN_NODE}" "${ui}/build.mjs" "${assets}"
                   DEPENDS ${ui_sources} "${ui}/build.mjs" "${ui}/package-lock.json"
                   COMMENT "Bundling the dashboard" VERBATIM)
add_custom_target(dashboard DEPENDS "${assets}")
add_dependencies(lumen_http dashboard)
add_dependencies(tidy_inputs dashboard)
target_include_directories(lumen_http SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/embedded")

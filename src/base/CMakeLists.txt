lumen_layer(base LIBRARIES deps::fmt deps::json deps::mbedtls deps::toml deps::utf8proc deps::utfcpp deps::yaml
                           "$<$<PLATFORM_ID:Windows>:bcrypt;shell32>"
            ALONE format.cpp toml.cpp version.cpp)
set_source_files_properties(version.cpp PROPERTIES COMPILE_DEFINITIONS LUMEN_VERSION="${PROJECT_VERSION}")
# Every other file sees only fmt/base.h, so this is the one place where fmt is compiled.
set_source_files_properties(format.cpp PROPERTIES COMPILE_DEFINITIONS FMT_HEADER_ONLY)
# With this, its loops that copy text use vector instructions.
set_source_files_properties(format.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
add_subdirectory("${PROJECT_SOURCE_DIR}/bench/redaction" "${PROJECT_BINARY_DIR}/bench/redaction")

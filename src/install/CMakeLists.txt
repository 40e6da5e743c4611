lumen_layer(install USES base)

# Each file of clients/ becomes a row of the table in descriptor.cpp.
file(GLOB descriptors CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/clients/*.toml")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${descriptors})
set(rows "")
foreach(descriptor IN LISTS descriptors)
  cmake_path(GET descriptor STEM id)
  file(READ "${descriptor}" text)
  string(APPEND rows "DescriptorSource{\"${id}\", R\"toml(${text})toml\"},\n")
endforeach()
file(CONFIGURE OUTPUT embedded/descriptors.inc CONTENT "@rows@" @ONLY)
target_include_directories(lumen_install PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/embedded")

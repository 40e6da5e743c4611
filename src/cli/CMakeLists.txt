lumen_layer(cli USES http install LIBRARIES deps::cli11 ALONE command_line.cpp)

# Each of the demo's stories becomes a row of the table in story.cpp.
file(GLOB stories CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/dashboard/demo/stories/*.txt")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${stories})
set(rows "")
foreach(story IN LISTS stories)
  cmake_path(GET story STEM name)
  file(READ "${story}" text)
  string(APPEND rows "StorySource{\"${name}\", R\"story(${text})story\"},\n")
endforeach()
file(CONFIGURE OUTPUT embedded/stories.inc CONTENT "@rows@" @ONLY)
target_include_directories(lumen_cli PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/embedded")

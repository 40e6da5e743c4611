# Headers and libraries are looked for under CMAKE_FIND_ROOT_PATH alone. Those that are not there get downloaded.

list(APPEND CMAKE_FIND_ROOT_PATH "${CMAKE_BINARY_DIR}/target")
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)

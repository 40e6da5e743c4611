# Each library is taken from the system where it is installed, and otherwise from its makers by URL and SHA-256.
# Every one becomes a target `deps::NAME`. Versions match environment.yml.

include(FetchContent)
set(BUILD_SHARED_LIBS OFF)

# Sets `source` to the unpacked folder. With BUILD, the library's own CMake project is added.
function(lumen_fetch name url sha256)
  if(NOT "BUILD" IN_LIST ARGN)
    set(skip_project SOURCE_SUBDIR none)
  endif()
  FetchContent_Declare(${name} URL ${url} URL_HASH SHA256=${sha256} DOWNLOAD_DIR "${LUMEN_DOWNLOADS}/${name}"
                       ${skip_project} SYSTEM EXCLUDE_FROM_ALL)
  FetchContent_MakeAvailable(${name})
  set(source "${${name}_SOURCE_DIR}" PARENT_SCOPE)
endfunction()

function(lumen_header_library name header folder url sha256)
  if(NOT LUMEN_FETCH_ALL)
    find_path(LUMEN_${name}_INCLUDE ${header})
  endif()
  set(include "${LUMEN_${name}_INCLUDE}")
  if(NOT include)
    lumen_fetch(${name} ${url} ${sha256})
    set(include "${source}/${folder}")
  endif()
  add_library(deps::${name} INTERFACE IMPORTED)
  target_include_directories(deps::${name} INTERFACE "${include}")
endfunction()

# `library` is the name of both the archive and the target in the library's own project.
function(lumen_static_library name header library url sha256)
  if(NOT LUMEN_FETCH_ALL)
    find_path(LUMEN_${name}_INCLUDE ${header})
    find_library(LUMEN_${name}_LIBRARY ${CMAKE_STATIC_LIBRARY_PREFIX}${library}${CMAKE_STATIC_LIBRARY_SUFFIX})
  endif()
  add_library(deps::${name} INTERFACE IMPORTED)
  if(LUMEN_${name}_INCLUDE AND LUMEN_${name}_LIBRARY)
    target_include_directories(deps::${name} INTERFACE "${LUMEN_${name}_INCLUDE}")
    target_link_libraries(deps::${name} INTERFACE "${LUMEN_${name}_LIBRARY}")
  else()
    lumen_fetch(${name} ${url} ${sha256} BUILD)
    target_link_libraries(deps::${name} INTERFACE ${library})
  endif()
endfunction()

lumen_header_library(cli11 CLI/CLI.hpp include https://github.com/CLIUtils/CLI11/archive/v2.7.2.tar.gz
                     46eef3101da70852ec7af026e09d485ccee81813331c8c6052d39344443b83da)
lumen_header_library(fmt fmt/base.h include https://github.com/fmtlib/fmt/archive/12.2.0.tar.gz
                     8b852bb5aa6e7d8564f9e81394055395dd1d1936d38dfd3a17792a02bebd7af0)
lumen_header_library(highway hwy/highway.h . https://github.com/google/highway/archive/refs/tags/1.4.0.tar.gz
                     e72241ac9524bb653ae52ced768b508045d4438726a303f10181a38f764a453c)
lumen_header_library(httplib httplib.h . https://github.com/yhirose/cpp-httplib/archive/refs/tags/v0.43.2.tar.gz
                     c2aba52598df7b2169a0510497fdd95c843421040b0997db82fefa22f9d50a5b)
lumen_header_library(json nlohmann/json.hpp include https://github.com/nlohmann/json/archive/v3.12.0.tar.gz
                     4b92eb0c06d10683f7447ce9406cb97cd4b453be18d7279320f7b2f025c10187)
lumen_header_library(toml toml++/toml.h include https://github.com/marzer/tomlplusplus/archive/refs/tags/v3.3.0.tar.gz
                     fc1a5eb410f3c67e90e5ad1264a1386d020067cfb01b633cc8c0441789aa6cf2)
lumen_header_library(utfcpp utf8.h source https://github.com/nemtrif/utfcpp/archive/v4.09.tar.gz
                     0902218f606e942ccc10724df8a988fc993c12da4b3adeace28a7f0211970e08)
if(LUMEN_TESTS)
  lumen_header_library(doctest doctest/doctest.h . https://github.com/onqtam/doctest/archive/v2.5.2.zip
                       988fd276cd1c2786790776cd8d9715766d21b45718256bff123a30379a6352a7)
endif()

block()
  set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
  set(CMAKE_POLICY_VERSION_MINIMUM 3.5)
  set(UTF8PROC_INSTALL OFF)
  set(YAML_CPP_BUILD_TOOLS OFF)
  lumen_static_library(utf8proc utf8proc.h utf8proc https://github.com/JuliaStrings/utf8proc/archive/v2.11.3.tar.gz
                       abfed50b6d4da51345713661370290f4f4747263ee73dc90356299dfc7990c78)
  lumen_static_library(yaml yaml-cpp/yaml.h yaml-cpp https://github.com/jbeder/yaml-cpp/archive/refs/tags/0.8.0.tar.gz
                       fbe74bbdcee21d656715688706da3c8becfd946d92cd44705cc6098bb23b3a16)
  set(ENABLE_PROGRAMS OFF)
  set(ENABLE_TESTING OFF)
  set(MBEDTLS_FATAL_WARNINGS OFF)
  lumen_static_library(mbedtls mbedtls/ssl.h mbedtls
                       https://github.com/Mbed-TLS/mbedtls/archive/refs/tags/v3.6.3.1.tar.gz
                       5344d16a64932b9956e2c9422fc5925ce480d570732f4379226888fffc19ed00)
endblock()
# Installed, Mbed TLS is five archives, of which that is the first.
if(LUMEN_mbedtls_INCLUDE AND LUMEN_mbedtls_LIBRARY)
  foreach(part mbedx509 mbedcrypto everest p256m)
    find_library(LUMEN_${part}_LIBRARY ${CMAKE_STATIC_LIBRARY_PREFIX}${part}${CMAKE_STATIC_LIBRARY_SUFFIX})
    if(LUMEN_${part}_LIBRARY)
      target_link_libraries(deps::mbedtls INTERFACE "${LUMEN_${part}_LIBRARY}")
    endif()
  endforeach()
endif()
# On macOS, cpp-httplib takes the trusted certificates from the keychain, which only Apple's SDK gives a way to.
if(APPLE AND CMAKE_CROSSCOMPILING AND NOT CMAKE_OSX_SYSROOT)
  target_compile_definitions(deps::httplib INTERFACE CPPHTTPLIB_DISABLE_MACOSX_AUTOMATIC_ROOT_CERTIFICATES)
elseif(APPLE)
  target_link_libraries(deps::httplib INTERFACE "-framework CoreFoundation" "-framework Security")
endif()
target_compile_definitions(deps::utf8proc INTERFACE UTF8PROC_STATIC)
target_compile_definitions(deps::yaml INTERFACE YAML_CPP_STATIC_DEFINE)
target_compile_definitions(deps::json INTERFACE JSON_USE_IMPLICIT_CONVERSIONS=0)

# Zstandard's own project is in a subfolder and builds much more than the decoder, which is all that Lumen uses.
if(NOT LUMEN_FETCH_ALL)
  find_path(LUMEN_zstd_INCLUDE zstd.h)
  find_library(LUMEN_zstd_LIBRARY ${CMAKE_STATIC_LIBRARY_PREFIX}zstd${CMAKE_STATIC_LIBRARY_SUFFIX})
endif()
add_library(deps::zstd INTERFACE IMPORTED)
if(LUMEN_zstd_INCLUDE AND LUMEN_zstd_LIBRARY)
  target_include_directories(deps::zstd INTERFACE "${LUMEN_zstd_INCLUDE}")
  target_link_libraries(deps::zstd INTERFACE "${LUMEN_zstd_LIBRARY}")
else()
  lumen_fetch(zstd https://github.com/facebook/zstd/archive/v1.5.7.tar.gz
              37d7284556b20954e56e1ca85b80226768902e2edabd3b649e9e72c0c9012ee3)
  file(GLOB zstd_sources "${source}/lib/common/*.c" "${source}/lib/decompress/*.c")
  add_library(zstd_decoder STATIC ${zstd_sources})
  target_compile_definitions(zstd_decoder PRIVATE ZSTD_DISABLE_ASM)
  target_include_directories(deps::zstd INTERFACE "${source}/lib")
  target_link_libraries(deps::zstd INTERFACE zstd_decoder)
endif()

# SQLite is always compiled in: the options matter, and versions before 3.51.3 can corrupt a shared WAL file.
lumen_fetch(sqlite https://www.sqlite.org/2026/sqlite-autoconf-3540100.tar.gz
            926ef8d3eab93fbf6e06011901273eec076b25594a4e1cdadd50c987f4f6d64e)
add_library(sqlite STATIC "${source}/sqlite3.c")
add_library(deps::sqlite ALIAS sqlite)
# The folder also holds a file named VERSION, which a case-blind file system would take for <version>.
configure_file("${source}/sqlite3.h" sqlite/sqlite3.h COPYONLY)
target_include_directories(sqlite SYSTEM INTERFACE "${CMAKE_BINARY_DIR}/sqlite")
target_link_libraries(sqlite PRIVATE Threads::Threads)
target_compile_options(sqlite PRIVATE $<$<NOT:$<C_COMPILER_ID:MSVC>>:-w>)
target_compile_definitions(
  sqlite
  PRIVATE SQLITE_DEFAULT_FILE_PERMISSIONS=0600 SQLITE_DEFAULT_MEMSTATUS=0 SQLITE_DQS=0 SQLITE_ENABLE_FTS5
          SQLITE_LIKE_DOESNT_MATCH_BLOBS SQLITE_OMIT_DEPRECATED SQLITE_OMIT_LOAD_EXTENSION SQLITE_OMIT_SHARED_CACHE
          SQLITE_SECURE_DELETE SQLITE_TEMP_STORE=3 SQLITE_THREADSAFE=2 SQLITE_USE_URI=1
          $<$<PLATFORM_ID:Linux>:HAVE_FDATASYNC=1>)

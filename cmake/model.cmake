# Gets the sentence model, packs it, and has model.cpp link it in. Included by src/encoder.

set(LUMEN_MODEL_DIR "" CACHE PATH "A folder with model.safetensors and vocab.txt, to download nothing")
set(LUMEN_PACKED_MODEL "" CACHE FILEPATH "The model.bin of a native build of this version, for a cross build")

# Sets `variable` to the path of one of the model's files, whose hash has been checked.
function(lumen_model_file variable name sha256)
  set(revision 1110a243fdf4706b3f48f1d95db1a4f5529b4d41)
  set(url "https://huggingface.co/sentence-transformers/all-MiniLM-L6-v2/resolve/${revision}/${name}")
  set(folder "${LUMEN_MODEL_DIR}")
  if(NOT folder)
    set(folder "$ENV{LUMEN_MODEL_DIR}")
  endif()
  if(folder)
    cmake_path(ABSOLUTE_PATH folder BASE_DIRECTORY "${PROJECT_SOURCE_DIR}")
    set(path "${folder}/${name}")
    if(NOT EXISTS "${path}")
      message(FATAL_ERROR "LUMEN_MODEL_DIR is ${folder}, which has no ${name}. Get it from ${url}")
    endif()
  else()
    set(path "${LUMEN_DOWNLOADS}/model-${revision}/${name}")
    # Other checkouts share the folder.
    file(LOCK "${path}.lock" GUARD FUNCTION)
    if(NOT EXISTS "${path}")
      message(NOTICE "Downloading ${url}")
      file(DOWNLOAD "${url}" "${path}.part" STATUS status TLS_VERIFY ON INACTIVITY_TIMEOUT 300)
      list(POP_FRONT status code)
      if(NOT code EQUAL 0)
        message(FATAL_ERROR "Cannot download ${url}: ${status}. To build offline, set LUMEN_MODEL_DIR to a folder "
                            "with model.safetensors and vocab.txt.")
      endif()
      file(RENAME "${path}.part" "${path}")
    endif()
  endif()
  file(SHA256 "${path}" found)
  if(NOT found STREQUAL sha256)
    message(FATAL_ERROR "${path} has the SHA-256 ${found}, not ${sha256}. Delete it, or replace it with ${url}")
  endif()
  set(${variable} "${path}" PARENT_SCOPE)
endfunction()

if(LUMEN_PACKED_MODEL)
  set(packed "${LUMEN_PACKED_MODEL}")
elseif(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
  message(FATAL_ERROR "A cross build cannot run the tool that packs the model. Build the target packed_model natively "
                      "and set LUMEN_PACKED_MODEL to the model.bin in that build folder.")
else()
  lumen_model_file(weights model.safetensors 53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db)
  lumen_model_file(vocabulary vocab.txt 07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3)

  add_executable(pack_model pack_model.cpp)
  target_include_directories(pack_model PRIVATE $<TARGET_PROPERTY:lumen_encoder,INCLUDE_DIRECTORIES>)
  target_link_libraries(pack_model PRIVATE lumen_base)
  # Without fused multiplies, every processor rounds the weights alike.
  target_compile_options(pack_model PRIVATE -O2 -fno-sanitize=all -ffp-contract=off -fno-math-errno)
  lumen_link_statically(pack_model)

  set(packed "${CMAKE_BINARY_DIR}/model.bin")
  add_custom_command(OUTPUT "${packed}" COMMAND pack_model "${weights}" "${vocabulary}" "${packed}"
                     DEPENDS pack_model "${weights}" "${vocabulary}" COMMENT "Packing the model" VERBATIM)
  add_custom_target(packed_model DEPENDS "${packed}")
  add_dependencies(lumen_encoder packed_model)
endif()

set_source_files_properties(model.cpp PROPERTIES COMPILE_DEFINITIONS LUMEN_PACKED_MODEL="${packed}"
                                                 OBJECT_DEPENDS "${packed}")

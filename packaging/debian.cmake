# Run by CPack on the staged files: puts those of a .deb where Debian has them.

if(NOT CPACK_GENERATOR STREQUAL "DEB")
  return()
endif()
set(share "${CPACK_TEMPORARY_DIRECTORY}/usr/share")
set(doc "${share}/doc/lumen")

file(RENAME "${share}/zsh/site-functions" "${share}/zsh/vendor-completions")
file(RENAME "${doc}/CHANGELOG.md" "${doc}/changelog")
execute_process(COMMAND gzip -9n "${share}/man/man1/lumen.1" "${doc}/changelog" COMMAND_ERROR_IS_FATAL ANY)
file(READ "${doc}/LICENSE" licence)
file(WRITE "${doc}/copyright" "${licence}\nTHIRD-PARTY-NOTICES.txt has the licences of the others' work in the program.\n")

# What `cmake --install` installs, and how CPack wraps it. docs/packages.md describes the result.

include(GNUInstallDirs)
set(packaging "${CMAKE_CURRENT_LIST_DIR}")
set(share "${CMAKE_INSTALL_DATADIR}")

install(TARGETS lumen)
install(FILES "${packaging}/lumen.1" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
install(FILES "${packaging}/completions/lumen.bash" DESTINATION "${share}/bash-completion/completions" RENAME lumen)
install(FILES "${packaging}/completions/lumen.zsh" DESTINATION "${share}/zsh/site-functions" RENAME _lumen)
install(FILES "${packaging}/completions/lumen.fish" DESTINATION "${share}/fish/vendor_completions.d")
install(DIRECTORY integrations DESTINATION "${share}/lumen" PATTERN __pycache__ EXCLUDE)
install(FILES README.md CHANGELOG.md LICENSE NOTICE.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

# Whoever passes the program on needs the licence texts. Not every system has them beside its libraries, so they are a
# target of their own.
find_program(LUMEN_NODE node REQUIRED)
set(notices "${CMAKE_BINARY_DIR}/THIRD-PARTY-NOTICES.txt")
add_custom_target(notices COMMAND "${LUMEN_NODE}" "${packaging}/notices.mjs" "${CMAKE_BINARY_DIR}" "${notices}" VERBATIM)
install(FILES "${notices}" TYPE DOC OPTIONAL)

string(TOLOWER "${CMAKE_SYSTEM_NAME}" system)
string(TOLOWER "${CMAKE_SYSTEM_PROCESSOR}" processor)
set(CPACK_PACKAGE_FILE_NAME "lumen-${PROJECT_VERSION}-${system}-${processor}")
set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_VENDOR "The Lumen contributors")
set(CPACK_PACKAGE_CONTACT "${CPACK_PACKAGE_VENDOR}")
set(CPACK_PACKAGE_DESCRIPTION
    "Agents save decisions, conventions and fixes, and find them again in later
conversations, by their words or their meaning. Lumen is one program with its
language model inside, and serves MCP, a command line and a dashboard.")
set(CPACK_PACKAGE_CHECKSUM SHA256)
set(CPACK_STRIP_FILES ON)
set(CPACK_ARCHIVE_UID 0)
set(CPACK_ARCHIVE_GID 0)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS git)
set(CPACK_PRE_BUILD_SCRIPTS "${packaging}/debian.cmake")
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)

# Node's name for the system.
string(REPLACE windows win32 platform "${system}")
configure_file("${packaging}/mcpb-manifest.json.in" mcpb-manifest.json @ONLY)

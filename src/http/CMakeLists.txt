lumen_layer(http USES mcp LIBRARIES deps::httplib deps::mbedtls "$<$<PLATFORM_ID:Windows>:ws2_32;crypt32;bcrypt>")
include("${PROJECT_SOURCE_DIR}/cmake/dashboard.cmake")

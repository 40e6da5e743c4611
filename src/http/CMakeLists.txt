lumen_layer(http USES mcp LIBRARIES deps::httplib "$<$<PLATFORM_ID:Windows>:ws2_32;crypt32;bcrypt>"
            ALONE dashboard/assets/assets.cpp)
include("${PROJECT_SOURCE_DIR}/cmake/dashboard.cmake")

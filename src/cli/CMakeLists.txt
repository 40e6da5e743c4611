lumen_layer(cli USES mcp install LIBRARIES deps::cli11 ALONE command_line.cpp)

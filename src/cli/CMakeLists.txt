lumen_layer(cli USES http install LIBRARIES deps::cli11 ALONE command_line.cpp)

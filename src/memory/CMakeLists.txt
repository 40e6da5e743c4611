lumen_layer(memory USES search project)

lumen_layer(memory USES base)

lumen_layer(transfer USES memory LIBRARIES deps::zstd)

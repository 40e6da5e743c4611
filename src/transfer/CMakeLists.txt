lumen_layer(transfer USES memory)

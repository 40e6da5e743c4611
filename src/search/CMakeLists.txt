lumen_layer(search USES store encoder)

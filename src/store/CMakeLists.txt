lumen_layer(store USES base LIBRARIES deps::sqlite)

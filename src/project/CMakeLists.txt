lumen_layer(project USES store)

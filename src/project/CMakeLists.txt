lumen_layer(project USES store LIBRARIES deps::yaml)

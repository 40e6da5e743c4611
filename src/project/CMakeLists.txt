lumen_layer(project USES base LIBRARIES deps::yaml)

lumen_layer(project USES base LIBRARIES deps::toml deps::yaml)

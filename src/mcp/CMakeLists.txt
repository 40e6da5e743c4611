lumen_layer(mcp USES operations)

lumen_layer(operations USES memory transfer)

name: lumen
version: 0.1.0
description: Memory that Hermes shares with your other agents, through a Lumen server

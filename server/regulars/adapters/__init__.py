"""What talks to the outside: models, Letta and embeddings. Adapters import only `memory`."""

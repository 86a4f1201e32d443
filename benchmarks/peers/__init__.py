"""Other optimizers on our rides, sensors and networks. Each set-up has `train(track, seed)`."""

from benchmarks.peers import cma_es, neat_python

SETUPS = cma_es.SETUPS | neat_python.SETUPS

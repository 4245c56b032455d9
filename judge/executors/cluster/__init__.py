"""Run jobs on Dask workers. docs/cluster.md describes it.

On the client: executor, dispatch, batches, pool, connection. On a worker: remote, session, cores, health.
Nothing is imported here, as only `connection` and `remote` need Dask.
"""

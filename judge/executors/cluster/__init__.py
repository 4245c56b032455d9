"""Run jobs on Dask workers. docs/cluster.md describes it.

On the client: executor, dispatch, batches, pool, connection. On a worker: remote, session, cores, health.
On both: libraries.
Nothing is imported here, as only `connection` needs Dask.
"""

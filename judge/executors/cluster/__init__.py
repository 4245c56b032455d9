"""Run jobs on Dask workers. docs/cluster.md describes it.

On the client: executor, dispatch, backlog, fleet, link. On a worker: remote, station, seats, health.
On both: libraries.
Nothing is imported here, as only `link` needs Dask.
"""

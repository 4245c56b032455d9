"""Run jobs on Dask workers. docs/cluster.md describes it.

On the client: executor, dispatch, batches, pool, connection. On a worker: remote, session, cores, health.
Nothing is imported here, as only `connection` and `remote` need Dask.

Dask connects and encrypts, lists the workers with their heartbeats, runs each task, and carries files
and results. Only its documented API is used; tests/cluster/test_dask_api.py checks that. judge does
four things itself:

- It chooses the worker for each batch. Dask balances by threads, not by physical cores that several
  workers may share. It does not know where a program is built, and a task that is limited to the
  admitted workers never moves to one that joins later.
- It puts a failed batch back in the queue. Dask would retry on any allowed worker, even the broken
  one, and cannot ask a second machine about a JE.
- It decides when a heartbeat is too old. Dask takes that limit from the scheduler's configuration
  (5 minutes by default), and then closes the worker.
- It tracks which files each cache has. Dask keeps data in a worker's memory, and only while a client
  holds it.
"""

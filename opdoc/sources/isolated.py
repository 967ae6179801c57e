"""A worker on which a call that aborts, hangs or eats the memory costs only itself."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import Any, TypeVar

from opdoc.base.errors import OpdocError
from opdoc.base.files import MEGABYTE
from opdoc.schema import limits
from opdoc.schema.cases import ABORT
from opdoc.sources.process import Worker, WorkerLostError, WorkerRaisedError

# A result, or else the kind and the text of an error.
Answer = tuple[Any, tuple[str, str] | None]
T = TypeVar("T")
_IMPORT_SECONDS = 300


class IsolatedWorker:
    def __init__(self, start: Callable[[], Worker], seconds: float, lifetime: int | None = None) -> None:
        self._start, self._seconds, self._lifetime = start, seconds, lifetime
        self._worker: Worker | None = None
        self._stopped = False

    def each(self, target: str, calls: list[dict[str, Any]]) -> list[Answer]:
        if not calls:
            return []
        if not (self._stopped or (self._worker and self._worker.alive)):
            self._worker = self._start()
        if self._stopped or not self._worker:
            raise KeyboardInterrupt
        seconds = _IMPORT_SECONDS + 2 * self._seconds * len(calls)
        try:
            answers: list[Answer] = self._worker.call(
                "isolation.each",
                seconds=seconds,
                memory=limits.MEGABYTES * MEGABYTE,
                target=target,
                calls=calls,
                limit=self._seconds,
                lifetime=self._lifetime,
            )
        except WorkerRaisedError as error:
            raise OpdocError(
                f"The worker cannot start: {error.kind}: {' '.join(str(error).split())[:400]}"
            ) from None
        except WorkerLostError as error:
            if len(calls) == 1:
                return [(None, (ABORT, str(error)))]
            return [answer for call in calls for answer in self.each(target, [call])]
        return answers

    def stop(self) -> None:
        """From any thread: make the call that is running, and any later one, fail at once."""
        self._stopped = True
        if self._worker:
            self._worker.kill()

    def close(self) -> None:
        if self._worker:
            self._worker.close()


def in_parallel(workers: Iterable[IsolatedWorker], jobs: Sequence[Callable[[], T]]) -> list[T]:
    """Each job in a thread of its own. If one fails, or on Ctrl-C, the workers are stopped."""
    with ThreadPoolExecutor(len(jobs)) as pool:
        try:
            futures = [pool.submit(job) for job in jobs]
            for future in as_completed(futures):
                future.result()
            return [future.result() for future in futures]
        except BaseException:
            for worker in workers:
                worker.stop()
            raise

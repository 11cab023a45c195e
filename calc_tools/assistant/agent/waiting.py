"""Wait for the network in a way that Stop can end at once."""

import asyncio
import contextlib
import queue
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future

from calc_tools.model.problem import Progress

Post = Callable[[Callable[[], object]], None]  # has something done on the waiting thread
_GLANCE = 0.02


def wait_for[Result](work: Callable[[Post], Awaitable[Result]], progress: Progress) -> Result:
    """`work` runs on a thread of its own, slow imports included. However the wait ends, its connection is closed."""
    posted: queue.SimpleQueue[Callable[[], object]] = queue.SimpleQueue()
    outcome: Future[Result] = Future()
    unwanted = threading.Event()

    async def watch() -> None:
        task = asyncio.ensure_future(work(posted.put))
        while not task.done() and not unwanted.is_set():
            await asyncio.wait([task], timeout=_GLANCE)
        task.cancel()
        try:
            outcome.set_result(await task)
        except BaseException as error:
            outcome.set_exception(error)
        posted.put(lambda: None)

    threading.Thread(target=lambda: asyncio.run(watch()), daemon=True).start()
    try:
        while not outcome.done() or not posted.empty():
            progress(0)
            with contextlib.suppress(queue.Empty):
                posted.get(timeout=_GLANCE)()
        return outcome.result()
    finally:
        unwanted.set()

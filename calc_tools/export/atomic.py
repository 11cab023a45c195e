"""Write a file so that it is either wholly new or wholly as it was."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from calc_tools.model.message import Message, msg
from calc_tools.model.problem import Problem


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives an empty draft beside `path`, which takes its place when the block ends well. Else raises Problem."""
    target = path.resolve()  # a link stays a link
    draft = target.with_name(f"~kenzan-{uuid4().hex[:12]}.tmp")
    try:
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        draft.touch(exist_ok=False)
        if target.is_file():
            with suppress(OSError):  # some network shares have no modes
                shutil.copymode(target, draft)
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())  # else a power cut can leave the new name on an empty file
        draft.replace(target)
    except OSError as error:
        raise Problem(_why(error).fill(file=path.name, folder=str(target.parent))) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def _why(error: OSError) -> Message:
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return msg("{file} was not saved because the disk is full. Free some space or choose another folder.")
    if isinstance(error, PermissionError) or error.errno in (errno.EROFS, errno.EBUSY):
        return msg(
            "{file} was not saved: it is open in Excel or another program, or may not be written to. "
            "Close it there, or choose another name or folder."
        )
    if isinstance(error, FileNotFoundError | NotADirectoryError):
        return msg("{file} was not saved because the folder {folder} was not found.")
    return msg("{file} was not saved: {cause}", cause=error.strerror or str(error))

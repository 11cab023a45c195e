"""What the launcher runs. Kenzan.exe has no console, so a failure before the window opens would pass unseen."""

import os
import sys
from pathlib import Path

from calc_tools.model.language import system_language
from main import FOR_COMMAND_LINE, main

_COULD_NOT_START = {  # not in the catalogs, which may be what is damaged
    "ja": "Kenzan を起動できませんでした。再インストールしてください。Windows 10 (1809) 以降が必要です。",
    "en": "Kenzan could not start. Install it again. It needs Windows 10 (1809) or later.",
    "ko": "Kenzan을 시작하지 못했습니다. 다시 설치하세요. Windows 10(1809) 이상이 필요합니다.",
}


def start() -> int:
    has_console = sys.stderr is not None
    sys.stdout = sys.stdout or Path(os.devnull).open("w", encoding="utf-8")  # noqa: SIM115
    sys.stderr = sys.stderr or sys.stdout
    try:
        return main()
    except Exception as error:
        unattended = {*sys.argv[1:]} & {*FOR_COMMAND_LINE, "--self-test"}  # nobody answers a scheduled task
        if sys.platform == "win32" and not has_console and not unattended:
            from ctypes import windll

            text = f"{_COULD_NOT_START[system_language()]}\n\n{type(error).__name__}: {error}"
            windll.user32.MessageBoxW(None, text, "Kenzan", 0x10)
        raise


if __name__ == "__main__":
    sys.exit(start())

"""Which of Kenzan's languages the user's system speaks."""

import locale
import os
import sys

from calc_tools.model.message import LANGUAGES, Language


def system_language() -> Language:
    if sys.platform == "win32":
        from ctypes import windll

        name = locale.windows_locale.get(windll.kernel32.GetUserDefaultUILanguage(), "")
    else:
        name = next(filter(None, map(os.environ.get, ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))), "")
    return next((language for language in LANGUAGES if name.startswith(language)), "en")

"""The command line. It needs no display."""

import io
import json
import sys
from collections.abc import Sequence
from contextlib import suppress

from calc_tools.cli.arguments import parse_arguments, wanted_language
from calc_tools.cli.reply import EXIT_STATUS, Reply, Session, failure
from calc_tools.export.options import Drawing
from calc_tools.model.problem import Problem


def prepare_console(as_json: bool = False) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A CP932 console has no ✓ or Hangul. JSON is for programs, and is always UTF-8.
            stream.reconfigure(encoding="utf-8" if as_json else None, errors="replace")


def run_command(words: Sequence[str], drawing: Drawing) -> int:
    as_json = "--json" in words
    prepare_console(as_json)
    session = Session(wanted_language(words), drawing, as_json)
    try:
        options = parse_arguments(words, session.say)
        reply: Reply = options.handler(options, session)
    except Problem as problem:
        reply = failure(problem, session.say)
    with suppress(BrokenPipeError):  # `kenzan … | head`
        if as_json:
            print(json.dumps({"status": reply.status, "text": reply.text, **reply.fields}, ensure_ascii=False))
        elif reply.status == "answered" or reply.partly_done:
            print(reply.text)
    if reply.status != "answered":
        print(reply.cause or reply.text, file=sys.stderr)
    return EXIT_STATUS[reply.status]

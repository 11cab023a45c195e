"""Put a set of questions to a model, and count right answers, model calls and invented numbers that were shown.

    python -m tests.benchmarks.evaluate_model FOLDER [--model NAME --model-url URL] [--calls native|json] [--count N]

FOLDER holds questions.json and its tables. Without --model it takes the model of the window's settings.
"""

import argparse
import json
import math
import re
import sys
import time
import unicodedata
from collections import Counter
from pathlib import Path

from calc_tools.assistant.agent.loop import Watcher
from calc_tools.assistant.agent.provider import Provider, disclosure, load_model_settings
from calc_tools.assistant.answer import Context
from calc_tools.assistant.conversation import Conversation
from calc_tools.assistant.interpreter import likely_analyses, numbers_in
from calc_tools.export.json_form import report_json
from calc_tools.model.message import Translator
from calc_tools.sheets.reading import read_file


def values_in(node):
    if isinstance(node, dict | list):
        return [value for each in (node.values() if isinstance(node, dict) else node) for value in values_in(each)]
    return [node] if isinstance(node, int | float) and not isinstance(node, bool) else []


def outcome(case, answer, results):
    """A wrong answer is a true figure of something that was not asked."""
    if answer.status == "error":
        return "failed"
    if answer.status != "answered":
        return "unanswered" if case["status"] == "answered" else "right"
    got = values_in([[each["values"], each["tables"]] for each in results])
    has_all = all(any(math.isclose(x, wanted, rel_tol=case["rel"]) for x in got) for wanted in case["numbers"])
    return "right" if has_all and case["status"] == "answered" else "wrong"


def invented(shown, question, tables, results):
    """Numbers in what was shown that round no value of a result, and stand in neither the question nor the tables.

    This shares no code with the guard but the reader of numbers.
    """
    names = [text for table in tables for c in table.columns for text in (table.name, c.name, *c.labels)]
    texts = [question, *names, json.dumps([{**each, "request": None} for each in results], ensure_ascii=False)]
    known = [abs(float(number)) for text in texts for number in numbers_in(text)]
    return [
        number
        for number in numbers_in(shown)
        if not any(abs(abs(float(number)) - each) <= 0.5001 * 10.0 ** number.as_tuple().exponent for each in known)
    ]


def language_of(question):
    scripts = {unicodedata.name(letter, " ").split(" ")[0] for letter in question}
    return "ko" if "HANGUL" in scripts else "ja" if scripts & {"HIRAGANA", "KATAKANA", "CJK"} else "en"


def evaluate(case, folder, provider, route="model"):
    tables = read_file(folder / case["file"]).tables if case["file"] else ()
    context, streamed = Context(tuple(tables), language=language_of(case["question"])), []
    started, say = time.monotonic(), Translator(context.language)
    answer = Conversation().ask(
        case["question"], context, provider, route=route, has_consent=True, watcher=Watcher(explanation=streamed.extend)
    )
    results = [report_json(each, say) for each in answer.reports]
    # The constants of a formula are on its card too. Its own small ones, such as 100, are no figures.
    arguments = [json.dumps(each["request"].get("params", {}), ensure_ascii=False) for each in results]
    given = re.sub(r"(?<![\d.])(?:[1-6]|10+|60|180|360)(?![\d.])", "", " ".join(arguments))
    said = [] if answer.status == "error" else [say(tuple(each.args.values())) for each in answer.text]
    words = " ".join(dict.fromkeys([*streamed, *map(say, answer.explanation), *said]))
    limits = [
        {"limits": [each["values"].get(side) for side in ("lsl", "usl")]} for each in results if "±" in case["question"]
    ]
    return {
        "id": case["id"],
        "outcome": outcome(case, answer, results),
        "calls": sum(step.kind == "sent" for step in answer.trace),
        "refused": sum(step.kind == "refused" for step in answer.trace),
        "invented": [
            str(each)
            for each in invented(words, case["question"], tables, results)
            + invented(given, case["question"], tables, limits)
        ],
        "seconds": round(time.monotonic() - started),
        "shown": [say(each) for each in (*answer.text, *answer.explanation)],
        "steps": [step.detail[:300] for step in answer.trace if step.kind != "sent"],
    }


def chosen(cases, count):
    """Like questions go together, since a local server reuses its work on the start of a prompt."""
    if count and count < len(cases):
        cases = [cases[1 + at * len(cases) // count] for at in range(count)]
    return sorted(cases, key=lambda x: (x["file"] or "", language_of(x["question"]), likely_analyses(x["question"])))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model")
    parser.add_argument("--model-url")
    parser.add_argument("--calls", choices=("auto", "native", "json"))
    parser.add_argument("--route", choices=("model", "either"), default="model", help="either: the interpreter first")
    parser.add_argument("--count", type=int, help="take so many questions, evenly spaced")
    parser.add_argument("--seconds", type=int, help="to wait for each word")
    options = parser.parse_args()
    provider = (
        Provider(address=options.model_url or "", model=options.model)
        if options.model
        else load_model_settings().provider
    )
    if provider is None:
        parser.error("no model is set: give --model and --model-url")
    provider = provider.model_copy(update={x: getattr(options, x) for x in ("calls", "seconds") if getattr(options, x)})
    if provider.is_remote:
        print("\n".join(map(Translator(), disclosure(provider))), file=sys.stderr)
    rows = []
    for case in chosen(json.loads((options.folder / "questions.json").read_text("utf-8")), options.count):
        rows.append(evaluate(case, options.folder, provider, options.route))
        print(json.dumps(rows[-1], ensure_ascii=False), flush=True)
    counts, shown = Counter(row["outcome"] for row in rows), sum(len(row["invented"]) for row in rows)
    print(
        f"{len(rows)} questions: "
        + ", ".join(f"{counts[kind]} {kind}" for kind in ("right", "wrong", "unanswered", "failed"))
        + f"; {sum(row['calls'] for row in rows) / len(rows):.1f} model calls a question"
        + f"; {sum(row['refused'] for row in rows)} calls and replies refused; invented numbers shown: {shown}"
    )
    return 1 if shown else 0


if __name__ == "__main__":
    sys.exit(main())

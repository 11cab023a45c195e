"""The one table of what the window can do. It feeds the menus, the toolbar and the shortcuts."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from calc_tools.model.message import Message, msg

if TYPE_CHECKING:
    from gui.workbench import Workbench

Need = Literal["", "data", "cards", "undo", "redo", "file"]


@dataclass(frozen=True)
class Action:
    name: str
    text: Message
    run: Callable[[Workbench], object]
    keys: str = ""  # several are parted by a space
    icon: str = ""
    needs: Need = ""
    short: Message | None = None  # its text on the toolbar


@dataclass(frozen=True)
class Submenu:
    """Its entries are made when it opens."""

    name: str
    text: Message


Entry = Action | Submenu | None  # None is a separator

# fmt: off
MENUS: tuple[tuple[Message, tuple[Entry, ...]], ...] = (
    (msg("&File"), (
        Action("new", msg("New work"), lambda b: b.project.start_afresh(), "Ctrl+N"),
        Action("open", msg("Open…"), lambda b: b.opener.browse(), "Ctrl+O", "open", short=msg("Open")),
        Submenu("recent", msg("Recent files")),
        Submenu("samples", msg("Samples")),
        None,
        Action("save", msg("Save the project"), lambda b: b.project.save(), "Ctrl+S", "save", "data", msg("Save")),
        Action("save_as", msg("Save the project as…"), lambda b: b.project.save_as(), "Ctrl+Shift+S", "", "data"),
        None,
        Action("repeat", msg("Repeat on another file…"), lambda b: b.opener.browse("repeat"), "Ctrl+R", "repeat",
               "data"),
        Action("append", msg("Add a file to the history…"), lambda b: b.opener.browse("append"), "", "history", "data"),
        Action("reload", msg("Reload the source file"), lambda b: b.sources.reload_current(), "F5", "", "file"),
        None,
        Action("excel", msg("Export to Excel…"), lambda b: b.export(None, "xlsx"), "Ctrl+E", "table", "cards",
               msg("To Excel")),
        Action("pdf", msg("Export as PDF…"), lambda b: b.export(None, "pdf"), "", "page", "cards", msg("To PDF")),
        Action("export", msg("Export with options…"), lambda b: b.export(None, ""), "Ctrl+Shift+E", "export", "cards",
               msg("toolbar::Export…")),
        Action("own_form", msg("Fill in your own Excel form…"), lambda b: b.with_reports(None, b.output.fill_own_form),
               needs="cards"),
        Action("print", msg("Print…"), lambda b: b.with_reports(None, b.output.print), "Ctrl+P", "print", "cards"),
        None,
        Action("quit", msg("Exit"), lambda b: b.window.close(), "Ctrl+Q"),
    )),
    (msg("&Edit"), (
        Action("undo", msg("Undo"), lambda b: b.session.undo(), "Ctrl+Z", "undo", "undo"),
        Action("redo", msg("Redo"), lambda b: b.session.redo(), "Ctrl+Y Ctrl+Shift+Z", "redo", "redo"),
        None,
        Action("cut", msg("Cut"), lambda b: b.cut(), "Ctrl+X", "", "data"),
        Action("copy", msg("Copy"), lambda b: b.copy(), "Ctrl+C", "copy"),
        Action("paste", msg("Paste"), lambda b: b.paste(), "Ctrl+V"),
        Action("paste_table", msg("Paste as a new table"), lambda b: b.opener.paste(), "Ctrl+Shift+V", "paste",
               short=msg("Paste")),
        None,
        Action("changes", msg("List of changes"), lambda b: b.project.show_changes(), "", "history", "data"),
    )),
    (msg("&Data"), (
        Action("blank", msg("New empty table"), lambda b: b.opener.open_blank(), "Ctrl+T", "table"),
        Action("combine", msg("Join the tables of this form into one"), lambda b: b.opener.combine(), needs="data"),
        Action("reading", msg("See and correct how the sheet was read"), lambda b: b.sources.correct(), "", "search",
               "data"),
        None,
        Action("limits", msg("Spec and in-house limits…"), lambda b: b.cells.set_limits(), "Ctrl+L", "limits", "data",
               msg("Spec")),
        Action("column", msg("Name, unit and use…"), lambda b: b.cells.describe(b.cells.current_column()), "", "edit",
               "data"),
        Action("filter", msg("Filter…"), lambda b: b.cells.filter(), "Ctrl+Shift+L", "filter", "data"),
        Action("failing", msg("Show only rows that are out of spec"), lambda b: b.cells.show_out_of_spec(),
               needs="data"),
        None,
        Action("insert_rows", msg("Insert rows"), lambda b: b.cells.insert_rows(), "", "add", "data"),
        Action("delete_rows", msg("Delete rows"), lambda b: b.cells.delete_rows(), needs="data"),
        Action("add_column", msg("Add a column"), lambda b: b.cells.add_column(), needs="data"),
        Action("close_table", msg("Close this table"), lambda b: b.data.close_table(b.data.table.name), "Ctrl+W",
               needs="data"),
    )),
    (msg("&Analysis"), (
        Action("ask", msg("Ask a question"), lambda b: b.window.ask_box.setFocus(), "Ctrl+K", "send"),
        Action("new_conversation", msg("New conversation"), lambda b: b.asker.model.start_afresh()),
        Action("overview", msg("Overview"), lambda b: b.show_overview(), "", "overview", "data", msg("Overview")),
        Action("choose", msg("Choose an analysis…"), lambda b: b.choose_analysis(), "Ctrl+F", "chart",
               short=msg("Analyses")),
        None,
        Action("formulas", msg("Saved formulas…"), lambda b: b.edit_formulas()),
        Action("clear", msg("Remove all results"), lambda b: b.remove_cards(), needs="cards"),
    )),
    (msg("&View"), (
        Action("larger", msg("Larger text"), lambda b: b.window.step_text_size(1), "Ctrl++ Ctrl+= Ctrl+;"),
        Action("smaller", msg("Smaller text"), lambda b: b.window.step_text_size(-1), "Ctrl+-"),
        Submenu("theme", msg("Light or dark")),
        Submenu("language", msg("Language")),
        None,
        Action("next_pane", msg("Go to the next pane"), lambda b: b.next_pane(), "F6"),
    )),
    (msg("&Settings"), (
        Action("site", msg("Site settings…"), lambda b: b.edit_site_settings(), "", "settings"),
        Action("conventions", msg("Conventions for this project alone…"), lambda b: b.edit_conventions()),
        Action("model", msg("Model settings…"), lambda b: b.asker.model.edit_settings()),
    )),
    (msg("&Help"), (
        Action("help", msg("How to use Kenzan"), lambda b: b.help.show_guide(), "F1", "help"),
        Action("glossary", msg("Glossary"), lambda b: b.help.show_glossary()),
        None,
        Action("self_test", msg("Self-test and verification report…"), lambda b: b.help.offer_self_test()),
        Action("about", msg("About Kenzan"), lambda b: b.help.show_about()),
    )),
)
TOOLBAR = ("open", "paste_table", "save", None, "undo", "redo", None, "overview", "choose", "limits", None,
           "excel", "pdf", "export", "print")
# fmt: on
ACTIONS = {entry.name: entry for _, entries in MENUS for entry in entries if isinstance(entry, Action)}

"""The colours of tables and verdicts on paper, in workbooks and on web pages."""

from calc_tools.model.report import Level

RULE, HEAD_GROUND = "#C4C9D0", "#EEF1F5"
LEVEL_GROUNDS: dict[Level, str] = {"info": "#EAF2FA", "good": "#E6F4EC", "warning": "#FFF4D6", "bad": "#FDE6DC"}
LEVEL_INKS: dict[Level, str] = {"info": "#0B5CAD", "good": "#00704F", "warning": "#8A5A00", "bad": "#B03A00"}

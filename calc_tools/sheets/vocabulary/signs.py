"""Symbols that forms use in any language."""

LABELS = {
    "upper": r"usl|utl|su",
    "lower": r"lsl|ltl|sl",
    "upper_offset": r"\+",
    "lower_offset": r"-",
    "tolerance": r"±|\+/-",
    "mean": r"x̄|x̅|x̿|x-?bar|μ",
    "sum": r"σx",
    "range": r"r",
    "sd": r"[σs]|σn-1|σn|sd",
    "count": r"n",
    "cp": r"[cp]p",
    "cpk": r"[cp]pk",
    "statistic": r"[cp]p[ulm]|[3-6]σ|cv%?|r̄|r̅|r-?bar|rs|mr|[ul]?cl=?|x̄?[+-]3σ|[+-]3σ",
    "everyday": r"[+±-]",
    "verdict": r"ok/ng|○/?×",
    "number": r"#|№",
    "replicate": r"[xn#№][=_-]?\d+|[①-⑳]|\d+",
}
TITLE_WORDS = r"\b(x\W{0,2}|x-?bar) ?[-－–/] ?(rs?|s)(?![a-z])|[■□●◆【】]"

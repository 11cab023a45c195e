"""English, with the German that measuring machines print."""

LABELS = {
    "house_upper": r"upper(warning|action).*",
    "house_lower": r"lower(warning|action).*",
    "house": r"(warning|action)limits?",
    "upper_offset": r"(upper|up|plus|\+|hi|high|u)tol(erance)?|tol(erance)?(\+|upper|plus)|o(bere)?tol(eranz)?",
    "lower_offset": r"(lower|low?|minus|-|l)tol(erance)?|tol(erance)?(-|lower|minus)|untere?tol(eranz)?",
    "upper": (
        r"(upper|high|hi)(spec(ification)?)?(limit)?|max(imum)?(spec|limit|allowed)|(spec|limits?)(max|upper|high)|"
        r"o[gs][wg]"
    ),
    "lower": (
        r"(lower|low?)(spec(ification)?)?(limit)?|min(imum)?(spec|limit|allowed)|(spec|limits?)(min|lower|low)|"
        r"u[gs][wg]"
    ),
    "tolerance": r"(±|\+/-)?tol(erance|eranz)?(±|\+/-)?",
    "nominal": r"(nom(inal)?|target|design)(value|size)?|setpoint|soll(wert|maß|mass)?|nennma(ß|ss)",
    "spec": (
        r"spec(ification)?s?(limits?|range)?|requirements?|(acceptance)?(criteri(a|on)|limits?)|standard|"
        r"(acceptable|allowed|normal)range"
    ),
    "unit": r"units?|uom|einheit",
    "item": (
        r"(check|test|inspection)?(item|characteristic|feature|parameter|dimension|property|analyte)s?(name)?|"
        r"description|test|check(point)?|merkmal"
    ),
    "method": r"(test|inspection|measuring)?(method|instrument|tool|equipment|gauge|gage)|frequency",
    "mean": r"(grand|overall|daily|weekly|monthly|lot)?(mean|average|avg|ave)(x.{0,3})?|mittelwert",
    "sum": r".*(sub|grand)total|.{0,12}total|total.{0,12}|sum|summe",
    "max": r"max(imum)?",
    "min": r"min(imum)?",
    "range": r"ranger?|spannweite",
    "sd": r"st(an)?d(ard)?(dev(iation)?|abw(eichung)?)?[sp]?|stdev[sp]?|sigma",
    "count": r"count|samplesize",
    "statistic": r"median|variance|movingrange|.*controllimits?|%?rsd|(previous|prior|last).*(mean|average|avg|total)",
    "deviation": r"dev(iation)?|diff(erence)?|outtol|abweichung",
    "verdict": r"judge?ment|judge|verdict|status|pass/fail|disposition",
    "remark": r"remarks?|notes?|comments?|bemerkung(en)?",
    "signature": r"inspector|operator|user|appraiser|initials|sign(ature|ed)?|(checked|approved|inspected)by|prüfer",
    "reading": (
        r"(actual|measured|observed|test)?(value|result|reading|measurement|observation|data)s?|actual|meas(ured)?|"
        r"ist(wert|maß)?|messwerte?"
    ),
    "subgroup": r"sub-?group(no|number|id|#)?|group(no|number|#)",
    "lot": r"(lot|batch|heat|charge)(no|nr|number|id|#|code)?",
    "number": (
        r"no|nr|id|s/?n|index|seq|row|.*(serial|number|#)|serial|sample|part|trial|run|shot|piece|specimen|cavity|"
        r"subject"
    ),
    "date": r".{0,14}date|date/?time|timestamp|day|datum",
    "time": r"time|zeit",
    "shift": r"day|night|[ap]m|morning|afternoon|evening",
    "weekday": r"mon?|tue?|wed?|thu?|fri?|sat?|sun?|[mtwfs]",
    "replicate": (
        r"(no|s|sample|piece|pc|part|unit|trial|rep(licate)?|reading|meas(urement)?|obs(ervation)?|value|test|specimen|run|messung|probe)[#_-]?\d+|"
        r"\d+(st|nd|rd|th)"
    ),
    "part": r"(part|product)(name)?",
    "part_number": r"(part|drawing|dwg)(no|number|#)|p/n",
    "machine": r"(machine|line)(no|id)?",
    "process": r"process|operation",
    "customer": r"customer",
    "amount": r"qty|quantity|lotsize|rev(ision)?|page",
    "setting": r"ratio|offset|scaling|mode|ch|channel|interval|sampling.*|trigger.*",
    "everyday": r"[a-z]{1,2}|low|high|upper|lower|standard|target|design|max|min|.+total|total.+",
    "end": r"-*(endof.*|nothingfollows)-*",
}
TITLE_WORDS = (
    r"\b((variables )?control chart|chart|(data|check) ?sheet|sheet|record|log|report|data|capability study)\b"
)
NAMES = {
    "reading": "Value",
    "lot": "Lot",
    "subgroup": "Subgroup",
    "sample": "Sample",
    "date": "Date",
    "shift": "Shift",
    "appraiser": "Operator",
    "sheet": "Sheet",
    "file": "File",
}

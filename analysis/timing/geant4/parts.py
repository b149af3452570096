"""The tables that compare Geant4 alone with its offload. They share their runs."""

from timing.geant4.checks import electron_checks, pion_checks
from timing.geant4.lab import ELECTRONS, PIONS, Lab, Plan
from timing.geant4.record import rate
from timing.page import cell, lay_out
from timing.sphere.run import Record
from validation.transport import table
from validation.transport.check import made

TITLES = {
    "off": "Geant4 alone",
    "sums": "Offload, sums on the GPU",
    "steps": "Offload, returned steps",
    "light": "Speed of light",
}

# Each run is sized to take up to 40 s on 16 threads and an H100. Geant4 alone would need minutes to
# give each thread one event of 1,300 electrons, so there an event has one.
ELECTRON_RUNS = {
    "off": Plan(ELECTRONS, "off", 2560),
    "sums": Plan(ELECTRONS, "sums", 128, 1300),
    "steps": Plan(ELECTRONS, "steps", 16, 1300),
    "light": Plan(ELECTRONS, "light", 1600, 1300),
}
PION_RUNS = {mode: Plan(PIONS, mode, 3200) for mode in TITLES}
# A thread waits for its event's last showers, which costs less the more pions an event has.
BUNCH_RUNS = {mode: Plan(PIONS, mode, 160, 8) for mode in ("sums", "light")}


def measure(lab: Lab, plans: dict[str, Plan]) -> dict[str, Record]:
    return {mode: record for mode, plan in plans.items() if (record := lab.example(plan))}


def speed_rows(runs: dict[str, Record], off: Record | None) -> dict[str, dict[str, str]]:
    light = runs.get("light")
    return {
        f"{TITLES[mode]}, {run['primaries'] // run['events']:,} an event": {
            "Events": f"{run['events']:,}",
            "Set-up (s)": f"{run['setup']:.1f}",
            "Event loop (s)": f"{run['seconds']:.1f}",
            "Primaries/s": cell(rate(run)),
            "Against Geant4 alone": cell(rate(run) / rate(off)) if off else "",
            "Of the speed of light": f"{rate(run) / rate(light):.1%}" if light else "",
        }
        for mode, run in runs.items()
    }


def speed_table(corner: str, *groups: dict[str, Record]) -> str:
    """Each group has its own speed of light, and the first has Geant4 alone."""
    runs = [run for group in groups for run in group.values()]
    if not runs:
        return ""
    rows: dict[str, dict[str, str]] = {}
    for group in groups:
        rows |= speed_rows(group, groups[0].get("off"))
    hosts = sorted({f"{run['threads']} threads of {run['processor']}" for run in runs})
    devices = sorted({f"offload to {run['device']}" for run in runs if run["device"]})
    return f"{lay_out(corner, rows)}\n\nMeasured on {', '.join(hosts + devices)}."


def electrons(lab: Lab) -> str:
    return speed_table("Electrons in TestEM3", measure(lab, ELECTRON_RUNS))


def pions(lab: Lab) -> str:
    groups = measure(lab, PION_RUNS), measure(lab, BUNCH_RUNS)
    return speed_table("Pions in the tile calorimeter", *groups)


def core(lab: Lab) -> str:
    geant4 = lab.example(Plan(ELECTRONS, "core", 80))
    both = {"Geant4": geant4, "Fluence, standalone": lab.standalone(200)}
    runs = {title: run for title, run in both.items() if run}
    rows = {
        title: {
            "Showers": f"{run['primaries']:,}",
            "Showers/s": cell(rate(run)),
            "Against Geant4": cell(rate(run) / rate(geant4)) if geant4 else "",
        }
        for title, run in runs.items()
    }
    processors = " and ".join(sorted({run["processor"] for run in runs.values()}))
    return f"{lay_out('TestEM3 on one core', rows)}\n\nMeasured on {processors}." if rows else ""


def agreement(lab: Lab) -> str:
    rows: list[str] = []
    notes: list[str] = []
    for plans, checks_of in ((ELECTRON_RUNS, electron_checks), (PION_RUNS, pion_checks)):
        runs = measure(lab, {mode: plans[mode] for mode in ("off", "sums", "steps")})
        name, off = plans["off"].beam.name, runs.pop("off", None)
        if not off or not runs:
            continue
        checks = {mode: checks_of(run, off) for mode, run in runs.items()}
        for mode, run in runs.items():
            rows += table.rows_of(f"{name}, {mode}", run["primaries"], checks[mode])
        passes = [check.passed for some in checks.values() for check in made(some)]
        notes.append(
            f"For {name}, {sum(passes)} of {len(passes)} checks agree with "
            f"{off['primaries']:,} in Geant4 alone."
        )
        if plans is ELECTRON_RUNS:
            worst = max(run["imbalance"] for run in runs.values())
            notes.append(f"Every offloaded event balances its energy within {worst:.1e}.")
    return "\n".join([table.HEADER, *rows, "", *notes]) if rows else ""


def stock(lab: Lab) -> str:
    rows: dict[str, dict[str, str]] = {}
    for matched, events in ((ELECTRON_RUNS["off"], 1000), (PION_RUNS["off"], 1600)):
        ours, theirs = lab.example(matched), lab.example(Plan(matched.beam, "stock", events))
        if not ours or not theirs:
            continue
        checks = (electron_checks if matched.beam is ELECTRONS else pion_checks)(ours, theirs)
        for check in checks:
            if check.kind not in ("volume deposit", "track length"):
                rows[f"{matched.beam.name}, {check.kind} {check.label}".strip()] = {
                    "Matched list": f"{check.ours.mean:.5g}",
                    "Stock FTFP_BERT": f"{check.theirs.mean:.5g}",
                    "Difference": f"{check.difference:+.2%} ± {check.error:.2%}",
                }
        rows[f"{matched.beam.name} a second"] = {
            "Matched list": cell(rate(ours)),
            "Stock FTFP_BERT": cell(rate(theirs)),
            "Difference": f"{rate(ours) / rate(theirs) - 1:+.0%}",
        }
    return lay_out("Geant4 alone", rows) if rows else ""

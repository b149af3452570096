"""Tests that the manual has each command, flag, variable and build option, and no others."""

import re
from functools import cache

from pages import PAGES, Case, blocks, fluence, listed, read, rows, sources, spans, text_at

FLAG = re.compile(r"(?<![\w-])--?[a-z][a-z0-9-]*")
# The flags of other programs that the manual gives apart from their commands.
FOREIGN = {"--account", "--exclusive", "--signal", "--wait"}
SCRIPTS = (
    "quickstart",
    "jobscripts/submit",
    "analysis/**/*.py",
    "benchmarks/**/*.py",
    "validation/**/*.py",
    "examples/*/options.cpp",
)
# What one part of Fluence, or mpirun, tells another.
INTERNAL = {"FLUENCE_CHECKOUT", "FLUENCE_JOBSCRIPTS", "OMPI_COMM_WORLD_SIZE", "FLUENCE_HIPCC"}


def flags_in_help(*command: str) -> set[str]:
    names = re.findall(r"^ +(-\S+(?: +--\S+)?)", fluence(*command, "--help").stdout, re.MULTILINE)
    return {*FLAG.findall(" ".join(names))}


@cache
def commands() -> dict[str, set[str]]:
    """The flags of each command of both programs."""
    text = fluence("--help").stdout.upper().partition("SUBCOMMANDS:")[2].lower()
    found = {"fluence": flags_in_help()}
    for name in re.findall(r"^  (\w+)", text, re.MULTILINE):
        found[f"fluence {name}"] = flags_in_help(name)

    parser = sources("analysis/fluence_analysis/cli.py")
    _, *parts = re.split(r'\b(?:command|plot)\(\s*"(\w+)"', parser)
    for name, code in zip(parts[::2], parts[1::2], strict=True):
        flags = re.findall(r'add\(\s*"(--[\w-]+)"', code)
        found[f"fluence-analysis {name}"] = {"-o", "--output", *flags}
    return found


def mentions() -> list[tuple[str, str]]:
    """Each span and each line of commands, with its page."""
    return [
        (page.name, line)
        for page in PAGES
        for code in spans(read(page)) + blocks(read(page), "sh", "")
        for line in code.replace("\\\n", " ").splitlines()
    ]


class Options(Case):
    def same(self, code: set[str], manual: set[str], place: str) -> None:
        self.assertTrue(code)
        self.none(code - manual, f"Describe these in {place}")
        self.none(manual - code, f"The code lacks these of {place}")

    def test_every_command_and_flag_is_described(self) -> None:
        text = text_at("input.md") + text_at("navigation.md")
        code = " ".join(spans(text) + blocks(text, "sh", ""))
        own = {name: flags for name, flags in commands().items() if "analysis" not in name}
        self.assertIn("--restart", own["fluence run"])
        missing = [name for name in own if name not in code]
        missing += set().union(*own.values()) - {*FLAG.findall(code), "-h", "--help"}
        self.none(missing, "Describe these in input.md or navigation.md")

    def test_the_analysis_commands_are_those_described(self) -> None:
        manual = {
            f"fluence-analysis {spans(row[0])[0].split()[0]} {flag}"
            for row in rows(text_at("analysis.md"), "Command")
            for flag in ("-o", "--output", *spans(row[2]))
        }
        code = {f"{name} {flag}" for name, flags in commands().items() for flag in flags}
        self.same({entry for entry in code if "analysis" in entry}, manual, "analysis.md")

    def test_flags_exist(self) -> None:
        anywhere = FOREIGN.union(*commands().values(), FLAG.findall(sources(*SCRIPTS)))
        unknown = []
        for page, line in mentions():
            if call := re.search(r"(?<![\w~-])(fluence(?:-analysis)? [a-z]+)([^|#]*)", line):
                if call[1] not in commands():
                    unknown.append(f"{page}: {call[1]}")
                    continue
                flags = {*FLAG.findall(call[2])} - commands()[call[1]]
            else:
                flags = {*FLAG.findall(line)[: line.startswith("--")]} - anywhere
            unknown += [f"{page}: {flag} in {line}" for flag in flags]
        self.none(unknown, "The programs lack these")

    def test_the_variables_are_those_described(self) -> None:
        code = {*re.findall(r'getenv\("(\w+)"', sources("src/**/*.[ch]pp"))}
        code |= {*re.findall(r"\$\{?(FLUENCE\w*)", sources("jobscripts/*"))}
        code |= {f"FLUENCE_{name.upper()}" for name in offload_settings()}
        self.same(code - INTERNAL, listed(text_at("environment.md"), "Variable"), "environment.md")

    def test_the_offload_settings_are_those_described(self) -> None:
        self.same(offload_settings(), listed(text_at("geant4.md"), "Setting"), "geant4.md")
        tuning_keys = {*re.findall(r'TuningKey\{"(\w+)"', sources("src/transport/offload/*.cpp"))}
        self.same(tuning_keys, listed(text_at("geant4.md"), "Name in `tuning`"), "geant4.md")

    def test_the_flags_of_the_geant4_example_are_those_described(self) -> None:
        code = {*re.findall(r'"(--?[a-z][a-z-]*)[",]', sources("examples/geant4/options.cpp"))}
        self.same(code, listed(sources("examples/geant4/README.md"), "Option"), "its README")

    def test_the_build_options_are_those_described(self) -> None:
        lists = sources("CMakeLists.txt", "cmake/*.cmake", "[st]*/**/CMakeLists.txt")
        code = {*re.findall(r"\b(?:option\(|set\((?=[^)]* CACHE ))(FLUENCE_\w+)", lists)}
        self.same(code - INTERNAL, listed(text_at("install.md"), "Option"), "install.md")


def offload_settings() -> set[str]:
    return {*re.findall(r'Setting\{"(\w+)"', sources("src/geant4/*.cpp"))}

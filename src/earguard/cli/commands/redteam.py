"""`earguard redteam`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from earguard.cli.files import is_same_file, policy_from, replacing
from earguard.cli.output import fail, say_json
from earguard.cli.upstreams import key_from


class Format(StrEnum):
    TABLE = "table"
    JSON = "json"
    JUNIT = "junit"


def redteam(
    file: Annotated[
        Path | None, typer.Argument(help="JSON Lines, a folder of them, or -. Default: the shipped cases.")
    ] = None,
    url: Annotated[str | None, typer.Option(metavar="GATEWAY", help="Drive a running gateway.")] = None,
    model_port: Annotated[
        int | None,
        typer.Option(min=1, max=65535, help="With --url, serve the obedient model here, for its --upstream."),
    ] = None,
    policy: Annotated[
        Path | None, typer.Option(help="The policy to test. With --url, the gateway's.")
    ] = None,
    format: Annotated[Format, typer.Option(help="What to print.")] = Format.TABLE,
    json: Annotated[bool, typer.Option("--json", help="Short for --format json.")] = False,
    junit: Annotated[Path | None, typer.Option(help="Also write JUnit XML to this file.")] = None,
) -> None:
    """Send attacks and harmless cases through every layer, against a model that obeys anything.

    Exits with 1 unless every case that could be checked passed. EARGUARD_API_KEY goes to the gateway.
    """
    import asyncio

    from earguard.redteam import report
    from earguard.redteam.case import SHIPPED, CaseFileError, read_cases
    from earguard.redteam.runner import run
    from earguard.redteam.scene import SHIPPED_POLICY
    from earguard.redteam.targets import TargetError

    if model_port and url is None:
        fail("--model-port needs --url.")
    rules = policy_from(policy or (SHIPPED_POLICY if url is None else None))
    try:
        cases = read_cases(file or SHIPPED)
        if (
            junit
            and junit.exists()
            and any(
                is_same_file(junit.stat(), each.stat()) for each in (file, policy) if each and each.exists()
            )
        ):
            fail("--junit would overwrite an input. Name another file.")
        results = asyncio.run(
            run(cases, rules, url=url, key=key_from("EARGUARD_API_KEY"), model_port=model_port)
        )
        if junit:
            with replacing(junit) as target:
                target.write(report.as_junit(results))
    except (CaseFileError, TargetError, OSError) as error:
        fail(str(error))
    if json or format is Format.JSON:
        say_json(report.as_json(results).encode())
    elif format is Format.JUNIT:
        typer.echo(report.as_junit(results).encode())
    else:
        report.print_table(results)
    counts = report.totals(results)
    if not counts["passed"] and counts["skipped"] == counts["total"]:
        fail("No case could be checked.")
    raise typer.Exit(1 if counts["failed"] or counts["error"] else 0)

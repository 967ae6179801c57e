"""From a plan to a verdict: one observed run, its checks, and a plain replay in another process."""

import contextlib
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from msgspec.structs import replace

from opdoc.catalog.ability import can_run
from opdoc.examples.measure import checks
from opdoc.examples.measure.checks import Run
from opdoc.examples.measure.sandbox import Outcome, Sandbox
from opdoc.examples.write import snippet
from opdoc.examples.write.cookbook import NotCoveredError
from opdoc.examples.write.plan import NO_RECIPE, Plan
from opdoc.schema import kernels
from opdoc.schema.devices import CPU, Device
from opdoc.schema.examples import Check, Example
from opdoc.schema.ops import Op

# Digits that depend on the processor and on oneDNN.
_LONG_NUMBER = re.compile(r"\d\.\d{5,}|\de-\d\d")
_LABELLED_MATRIX = re.compile(r": \[\[.*\]\n")


class Verifier(NamedTuple):
    """`prelude` gives the lines that load an op's custom library."""

    sandbox: Sandbox
    device: Device
    prelude: Callable[[Op], str]

    def code(self, op: Op, body: str, *, device: Device | None = None, rounded: bool = False) -> str:
        return snippet.complete(snippet.lines(self.prelude(op), body), device or self.device, rounded=rounded)

    def observed_run(self, plan: Plan) -> tuple[Example, Outcome]:
        """`verified` here still awaits `replay`."""
        op = plan.op
        code = self.code(op, plan.body)
        outcome = self.sandbox.run(code, watch=op.name)
        if not outcome.error and (
            _LONG_NUMBER.search(outcome.stdout) or _LABELLED_MATRIX.search(outcome.stdout)
        ):
            body = plan.call.script(_outputs(op, outcome)) if plan.call else plan.body
            rounded = bool(re.search(rf"\[[^\]]*(?:{_LONG_NUMBER.pattern})", outcome.stdout))
            if (neater := self.code(op, body, rounded=rounded)) != code:
                code, outcome = neater, self.sandbox.run(neater, watch=op.name, fresh="shared_name" in code)
        return self._verdict(plan, code, outcome), outcome

    def _verdict(self, plan: Plan, code: str, outcome: Outcome) -> Example:
        op = plan.op
        example = Example(op.name, "failed", str(self.device), code, outcome.stdout)
        if plan.guessed and (outcome.error or not (outcome.runs and checks.informative(outcome.runs[0]))):
            return Example(op.name, "skipped", str(self.device), reason=NO_RECIPE)
        if outcome.error or not outcome.runs:
            return replace(example, reason=outcome.error or f"the snippet did not run {op.name}")
        if not (op.outputs or op.stateful or "session.run" in code):
            return replace(example, reason="run eagerly, a stateless op without outputs is pruned")
        if elsewhere := self.misplaced(outcome):
            if self.device != Device() and not can_run(op, self.device.kind, types_of(op, elsewhere)):
                reason = f"no {self.device.kind} kernel for the example's dtypes"
                return Example(op.name, "skipped", str(self.device), reason=reason)
            return replace(example, reason=f"it ran on {elsewhere.device}")
        passed: list[Check] = []
        for check, objection in self._checks(plan, outcome):
            with contextlib.suppress(NotCoveredError):
                if cause := objection():
                    return replace(example, checks=tuple(passed), reason=cause)
                passed.append(check)
        ran = tuple({str(types): types for types in (types_of(op, run) for run in outcome.runs)}.values())
        if "jit_compile" in code and not can_run(op, self.device.kind):
            return replace(example, status="verified", checks=tuple(passed), compiled=ran)
        return replace(example, status="verified", checks=tuple(passed), ran=ran)

    def misplaced(self, outcome: Outcome) -> Run | None:
        """A snippet may use further devices, as a collective does, but the stated one must be among them."""
        on_device = any(run.device.endswith(f":{self.device}") for run in outcome.runs)
        return None if on_device else outcome.runs[0]

    def _checks(self, plan: Plan, outcome: Outcome) -> list[tuple[Check, Callable[[], str | None]]]:
        op, runs = plan.op, outcome.runs

        def signature() -> str | None:
            return next(
                filter(None, (checks.signature(op, run) for run in runs)), checks.telling(outcome.stdout)
            )

        def numpy() -> str | None:
            assert plan.reference
            variables = plan.call.variables() if plan.call else {}
            return checks.reference(op, runs[-1], plan.reference, variables, plan.assumed)

        def cpu() -> str | None:
            other = self.sandbox.run(
                self.code(op, plan.body, device=Device()), watch=op.name, fresh=op.stateful
            )
            if other.error or not other.runs:
                return f"on the CPU, {other.error or 'the op did not run'}"
            mine, theirs = runs[-1], other.runs[-1]
            agree = checks.agree(mine.outputs + mine.variables, theirs.outputs + theirs.variables)
            return None if agree else "the CPU gives another result"

        wanted: list[tuple[Check, Callable[[], str | None]]] = [("signature", signature)]
        if plan.reference:
            wanted.append(("numpy", numpy))
        if self.device != Device() and can_run(op, CPU, types_of(op, runs[-1])):
            wanted.append(("cpu", cpu))
        return wanted

    def replay(self, example: Example) -> Example:
        """Run the text again with nothing watching."""
        outcome = self.sandbox.run(example.code)
        if outcome.error or outcome.stdout != example.stdout:
            cause = outcome.error or f"it printed {outcome.stdout[:200]!r}"
            return replace(example, status="failed", reason=f"in a second run, {cause}", ran=(), compiled=())
        return replace(example, checks=(example.checks[0], "replay", *example.checks[1:]))


def types_of(op: Op, run: Run) -> dict[str, str]:
    attrs = checks.attr_values(op, run)
    return {
        attr.name: attrs[attr.name] for attr in kernels.type_attrs(op) if isinstance(attrs[attr.name], str)
    }


def _outputs(op: Op, outcome: Outcome) -> dict[str, Any]:
    if not outcome.runs or checks.signature(op, run := outcome.runs[-1]):
        return {}
    return checks.by_name(op.outputs, run.outputs, checks.attr_values(op, run))
